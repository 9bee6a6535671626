// Emscripten library: what the bindings ask of JavaScript. js/runtime/call.ts answers.
/* global addToLibrary, Module */
addToLibrary({
  host_result__sig: 'ii',
  host_result: (slot) => Module['host']['result'](slot),
  host_read__sig: 'viiip',
  host_read: (slot, offset, bytes, to) => Module['host']['read'](slot, offset, bytes, to),
  host_write__sig: 'viiip',
  host_write: (slot, offset, bytes, from) => Module['host']['write'](slot, offset, bytes, from),
  host_move__sig: 'viiiiii',
  host_move: (to, toPitch, from, fromPitch, rows, bytes) =>
    Module['host']['move'](to, toPitch, from, fromPitch, rows, bytes),

  // Threads never send each other calls, so no promise need stay pending for them.
  _emscripten_thread_mailbox_await: (thread) => void thread,
});
