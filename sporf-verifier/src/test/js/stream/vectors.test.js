import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readOptions } from '../../../main/js/client/options.js';
import { Verifier } from '../../../main/js/client/verifier.js';
import { readStream } from '../../../main/js/stream/connection.js';
import { stage } from '../client/stage.js';
import { vector } from '../vectors.js';

/** Answers for proofs from what a case has recorded. */
const proofsOf = (recorded) => async (request) => {
  const [, kind, name, log] = new URL(request.url).pathname.split('/').slice(2);
  if (kind === 'measurements') {
    return new Response(Buffer.from(recorded.measurements[name][log], 'base64'));
  }
  return Response.json(kind === 'keys' ? recorded.keyProofs[name] : recorded.seal);
};

/** Gives the client each chunk at its own time. Returns the parts that passed, and why no more did. */
async function play(time, recorded) {
  const verifier = new Verifier(readOptions({ policy: vector('streams/policy'), fetch: proofsOf(recorded) }));
  const { readable, writable } = new TransformStream();
  const answer = {
    request: new Request(recorded.request.url, recorded.request),
    response: new Response(readable, recorded.response),
    arrival: recorded.arrivedAt,
    subject: recorded.request.subject,
  };
  const parts = [];
  const read = async () => {
    for await (const part of readStream(verifier, answer, 1 << 20)) {
      parts.push(part);
    }
  };

  time.sleep(recorded.arrivedAt - Date.now());
  const failure = read().catch((failure) => failure);
  const wire = writable.getWriter();
  for (const { arrivedAt, text } of recorded.chunks) {
    await time.pass(arrivedAt - Date.now());
    wire.write(Buffer.from(text)).catch(() => {});
  }
  wire.close().catch(() => {});
  return { parts, failure: await failure };
}

async function judge({ parts, failure }) {
  const events = [];
  const judged = (outcome) => ({ events, lost: parts[0]?.lost ?? false, outcome });
  let id = '';
  try {
    for (const { event, provisional } of parts) {
      await provisional.seal();
      id = event?.id ?? id;
      if (event?.data !== undefined) {
        events.push({ name: event.name, data: event.data, id });
      }
    }
  } catch (unsealed) {
    // Anything else had to be found before the event was fired.
    return judged(unsealed.reason === 'not-included' ? unsealed.reason : unsealed);
  }
  if (!failure) {
    return judged(parts.at(-1).kind === 'end' && 'ended');
  }
  return judged(/without an end marker/.test(failure.message) ? 'cut' : (failure.reason ?? failure));
}

for (const [name, expected] of Object.entries(JSON.parse(vector('streams/expected')))) {
  test(`${name} is ${expected.outcome}`, async (t) => {
    const played = await play(stage(t).time, JSON.parse(vector(`streams/cases/${name}`)));

    assert.deepEqual(await judge(played), expected);
  });
}
