const SLICE_MILLIS = 8;

// Shared, so that many short pieces of work in a row pause as one long one does.
let sliceEnd = 0;

/** Whether the page is due a turn. */
export function shouldPause() {
  return performance.now() > sliceEnd;
}

/** Lets the page run. By a message, since a background tab's timers are held back for up to a minute. */
export async function pause() {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  });
  port1.close();
  sliceEnd = performance.now() + SLICE_MILLIS;
}
