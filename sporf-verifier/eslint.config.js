// Paths are from the repository's root, where `npm run lint` runs it.

import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/target/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['**/src/main/extension/**/*.js'], languageOptions: { globals: { browser: 'readonly' } } },
  { ignores: ['**/src/main/**'], languageOptions: { globals: globals.node } },
];
