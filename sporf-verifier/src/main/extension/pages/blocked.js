import { byId, sentence } from './common.js';
import { meaningOf } from './words.js';

const query = Object.fromEntries(new URLSearchParams(location.search));
const { url = '', reason = '', meaning = reason, detail = '', retry = '' } = query;

byId('meaning').textContent = meaningOf(meaning);
byId('url').textContent = url;
byId('reason').textContent = reason;
byId('detail').textContent = sentence(detail);
Object.assign(byId('retry'), /^https?:/.test(retry) ? { href: retry } : { hidden: true });
