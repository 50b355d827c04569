/** The least page that has a shell. A test sends with `send`, which tells the outcome as an outbox would. */
import { api, deliveryOf, explain } from './common/api.js';
import { keepPolling, start } from './common/shell.js';

globalThis.send = (text) =>
  api('notes', { body: { text } })
    .then(({ proof }) => proof.sealed)
    .then(
      () => 'sealed',
      (error) => `${deliveryOf(error)}: ${explain(error)}`,
    );

await start();
await keepPolling(async () => {
  document.getElementById('notes').textContent = (await api('notes')).data.join(' ');
}, 200);
