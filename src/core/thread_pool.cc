#include "core/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/buffer.h"
#include "core/futex.h"
#include "core/memory.h"

namespace tmorph {
namespace {

// About 100 µs of looking before a thread sleeps. That spans the gap between calls in a chain,
// where it saves the 20 to 45 µs that waking takes.
constexpr int kSpins = 200'000;

// A thread's share must repay the system call that wakes it.
constexpr int64_t kCyclesPerThread = 30'000;

struct Task {
  FunctionRef<void(Index, std::byte*)> body;
  std::byte* scratch;
  Index scratch_pitch;
};

// What a thread must know before it claims a chunk, in the one word that the claim changes.
struct alignas(uint64_t) Offer {
  // Those that nobody has claimed.
  uint32_t chunks;
  // The threads that have scratch for them.
  uint32_t threads : 8;
  // The size of the memory that they may touch.
  uint32_t pages : 24;
};

struct Pool {
  // Only a successful claim allows a thread to read `task`: the job cannot end before that chunk
  // does.
  alignas(kCacheLine) std::atomic<Offer> offer;
  const Task* task = nullptr;
  // The caller counts up from chunk 0 and the workers down from here, so that each tends to walk
  // through adjacent memory, and through the same memory as in the last call.
  std::atomic<Index> last_untaken{0};

  alignas(kCacheLine) futex::Word unfinished{0};
  std::atomic<bool> caller_asleep{false};

  alignas(kCacheLine) futex::Word jobs_posted{0};
  std::atomic<int> workers_asleep{0};
  futex::Word size{1};

  // The caller's alone.
  int started = 1;
  bool caller_may_sleep = true;
  const FunctionRef<void()>* errand = nullptr;
};

constinit Pool pool;

bool claim(int thread) {
  Offer offer = pool.offer.load();
  while (offer.chunks > 0 && thread < offer.threads && memory::reaches(offer.pages)) {
    if (pool.offer.compare_exchange_weak(offer, {offer.chunks - 1, offer.threads, offer.pages})) {
      return true;
    }
  }
  return false;
}

void await_job(int32_t seen) {
  for (int spin = 0; spin < kSpins; ++spin) {
    if (pool.jobs_posted.load() != seen) return;
  }
  ++pool.workers_asleep;
  futex::wait(pool.jobs_posted, seen);
  --pool.workers_asleep;
}

void* work(void* argument) {
  const int thread = static_cast<int>(reinterpret_cast<intptr_t>(argument));
  for (;;) {
    for (int size = pool.size; thread >= size; size = pool.size) futex::wait(pool.size, size);
    const int32_t seen = pool.jobs_posted;
    while (claim(thread)) {
      const Task& task = *pool.task;
      task.body(pool.last_untaken--, task.scratch + thread * task.scratch_pitch);
      if (--pool.unfinished == 0 && pool.caller_asleep) futex::wake(pool.unfinished, 1);
    }
    await_job(seen);
  }
}

void await_chunks() {
  for (int spin = 0; pool.unfinished != 0 && spin < kSpins; spin += pool.caller_may_sleep ? 1 : 0) {
  }
  pool.caller_asleep = true;
  for (int32_t left = pool.unfinished; left != 0; left = pool.unfinished) {
    futex::wait(pool.unfinished, left);
  }
  pool.caller_asleep = false;
}

void run_errand() {
  if (const auto* errand = std::exchange(pool.errand, nullptr)) (*errand)();
}

}  // namespace

void set_thread_count(int count, bool caller_may_sleep) {
  pool.caller_may_sleep = caller_may_sleep;
  for (; pool.started < std::min(count, kMaxThreads); ++pool.started) {
    pthread_t worker;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the argument is a number, never dereferenced.
    void* thread = reinterpret_cast<void*>(static_cast<intptr_t>(pool.started));
    if (pthread_create(&worker, nullptr, work, thread) != 0) break;
  }
  pool.size = std::clamp(count, 1, pool.started);
  futex::wake(pool.size, kMaxThreads);
  // Surplus workers must not stay where they would take a wake-up meant for another.
  ++pool.jobs_posted;
  futex::wake(pool.jobs_posted, kMaxThreads);
}

int thread_count() { return pool.size; }

int threads_for(int64_t cycles) {
  return static_cast<int>(std::clamp<int64_t>(cycles / kCyclesPerThread, 1, pool.size));
}

void parallel_for(const Job& job, FunctionRef<void(Index, std::byte*)> body) {
  // With an errand to run, even a single chunk is better left to a worker.
  const Index takers = job.chunks + (pool.errand != nullptr ? 1 : 0);
  const int helpers = static_cast<int>(std::min<Index>(job.threads, takers)) - 1;
  const int threads = helpers > 0 ? pool.size.load() : 1;
  const int64_t pitch = round_up(job.scratch_bytes, kCacheLine);
  const Buffer scratch = pitch > 0 ? Buffer(saturating_product(pitch, threads)) : Buffer();
  if (threads == 1) {
    for (Index chunk = 0; chunk < job.chunks; ++chunk) body(chunk, scratch.data());
    return;
  }

  const Task task{body, scratch.data(), static_cast<Index>(pitch)};
  pool.task = &task;
  pool.last_untaken = job.chunks - 1;
  pool.unfinished = static_cast<int32_t>(job.chunks);
  pool.offer =
      Offer{static_cast<uint32_t>(job.chunks), static_cast<uint32_t>(threads), memory::pages()};
  ++pool.jobs_posted;
  if (pool.workers_asleep > 0) futex::wake(pool.jobs_posted, helpers);

  run_errand();
  Index taken = 0;
  while (claim(0)) body(taken++, scratch.data());
  pool.unfinished -= static_cast<int32_t>(taken);
  await_chunks();
}

void overlap(FunctionRef<void()> work, FunctionRef<void()> errand) {
  pool.errand = &errand;
  try {
    work();
  } catch (...) {
    pool.errand = nullptr;
    throw;
  }
  run_errand();
}

}  // namespace tmorph
