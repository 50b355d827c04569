// Stands where the starter serves sporf.js, so that tsc can follow the samples' relative imports.
export * from '../../../../../main/js/sporf.js';
