import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';

const CACHE = join(import.meta.dirname, '../../.cache');
const PACKAGES = ['gguf', 'huggingface_hub', 'safetensors', 'ml_dtypes'];

/** SmolLM2-135M-Instruct (Apache 2.0), fetched and converted once in a Python environment of its own. */
export function trainedModel() {
  const file = join(CACHE, 'smollm2-135m-instruct.gguf');
  if (existsSync(file)) return file;
  const python = join(CACHE, 'gguf/bin/python');
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: 'inherit' });
  run('python3', '-m', 'venv', join(CACHE, 'gguf'));
  run(python, '-m', 'pip', 'install', '--quiet', ...PACKAGES);
  run(python, join(import.meta.dirname, 'convert.py'), 'HuggingFaceTB/SmolLM2-135M-Instruct', `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}
