#pragma once

// Makes the heap of the first thread that calls it cheap to compile in. Page faults would otherwise
// take a tenth of the time.
void prepare_heap(void);
