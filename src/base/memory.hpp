// Tuning of the heap, for a command that is about to fill much of it.
#pragma once

namespace weft {

// Asks for the next stretch of the heap in huge pages. A solve touches tens of megabytes once, and
// would spend a quarter of its time faulting them in. Does nothing where they are not to be had.
void prefer_huge_pages();

}  // namespace weft
