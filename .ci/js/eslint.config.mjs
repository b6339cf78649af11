import js from '@eslint/js';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['**/*.d.ts'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    languageOptions: {
      globals: { __e: 'writable', C: 'readonly', console: 'readonly', drop: 'readonly', emit: 'readonly' },
    },
    rules: { eqeqeq: 'error', 'prefer-const': 'error' },
  },
  { files: ['bench/jobs/*.js'], languageOptions: { parserOptions: { ecmaFeatures: { globalReturn: true } } } },
  { files: ['bench/peers/*.mjs'], languageOptions: { globals: { Buffer: 'readonly', process: 'readonly', URL: 'readonly' } } },
];
