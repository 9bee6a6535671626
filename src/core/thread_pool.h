#pragma once

#include <cstddef>
#include <cstdint>

#include "core/function_ref.h"
#include "core/integers.h"

// One pool of workers, used by one calling thread.
namespace tmorph {

constexpr int kMaxThreads = 64;

// `count` includes the caller. Missing workers start in the background, and nothing ever waits for
// one to start; surplus ones sleep. `caller_may_sleep` is false on a page's main thread.
void set_thread_count(int count, bool caller_may_sleep = true);
int thread_count();

// How many threads are worth using on a job that would take one of them about `cycles`.
int threads_for(int64_t cycles);

struct Job {
  Index chunks = 1;
  // From `threads_for`. With 1, the job stays on the caller.
  int threads = 1;
  // Uninitialised memory for each thread, starting on a cache line.
  int64_t scratch_bytes = 0;
};

// Calls `body(chunk, scratch)` once for each chunk, on the caller and the workers, and returns when
// all are done. `body` must not throw, allocate or call `parallel_for`.
void parallel_for(const Job& job, FunctionRef<void(Index, std::byte*)> body);

// Runs `work`, and `errand` once, both on the caller. The errand is run while the workers are busy
// with the first `parallel_for` of `work`, if it has one that uses them, and must not throw.
void overlap(FunctionRef<void()> work, FunctionRef<void()> errand);

}  // namespace tmorph
