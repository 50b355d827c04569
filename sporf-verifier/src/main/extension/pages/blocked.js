import { byId, sentence } from './common.js';
import { meaningOf } from './words.js';

const { url = '', reason = '', detail = '', retry = '' } = Object.fromEntries(new URLSearchParams(location.search));

byId('meaning').textContent = meaningOf(reason);
byId('url').textContent = url;
byId('reason').textContent = reason;
byId('detail').textContent = sentence(detail);
Object.assign(byId('retry'), /^https?:/.test(retry) ? { href: retry } : { hidden: true });
