/** Which notice each kind of trouble gets, and when it goes. */
import { SporfError } from '../sporf/v1/sporf.js';
import { events, explain, server } from './api.js';
import { dismiss, notify } from './notices.js';

/** From now on, a notice and `<body data-server>` follow the server's state, and a rejected response is an alarm. */
export function reportTrouble() {
  server.addEventListener('change', reportServer);
  reportServer();
  events.addEventListener('change', (event) => {
    const { error } = /** @type {CustomEvent<import('./api.js').Proof>} */ (event).detail;
    // A wrong subject may be no more than a session that has ended; its caller learns which.
    if (isAlarm(error) && error?.verdict?.reason !== 'wrong-subject') {
      reportFailure(error);
    }
  });
}

/** @param {unknown} error of a step that will be tried again */
export function reportFailure(error) {
  if (isAlarm(error)) {
    notify('rejection', `Rejected. ${explain(error)}`);
  } else if (server.state === 'ok' || !(error instanceof SporfError)) {
    notify('connection', `${explain(error)} Trying again…`);
  }
}

export function reportSuccess() {
  dismiss('connection');
}

function reportServer() {
  const { state, error } = server;
  document.body.dataset.server = state;
  dismiss('connection');
  if (state === 'rejected') {
    notify('server', `Rejected. ${explain(error)} Nothing that you write is sent until that changes.`);
  } else if (state === 'unavailable') {
    notify('server', `${explain(error)} Trying again…`);
  } else {
    dismiss('server');
  }
}

/**
 * Whether one response was tampered with. That notice stays until the user has seen it.
 * @param {unknown} error
 */
function isAlarm(error) {
  return (
    error instanceof SporfError && error.kind === 'rejected' && error.proxy !== 'refused' && server.state !== 'rejected'
  );
}
