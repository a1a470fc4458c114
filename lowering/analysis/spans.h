// How far apart a loop's bounds can be, where they differ from thread to thread.
#pragma once

#include "lowering/analysis/indices.h"

// Replaces `span` by an invariant that it exceeds in no thread. False if it finds none whose value
// in the sample is `most` or less.
bool bound_span(Indices *in, int64_t most, Form *span);
