// How far apart a loop's bounds can be, where they differ from thread to thread.
#pragma once

#include "lowering/analysis/indices.h"

// Replaces `span` by an invariant that it exceeds in no thread, if there is one that is `most` at
// most in the sample.
bool bound_span(Indices *in, int64_t most, Form *span);
