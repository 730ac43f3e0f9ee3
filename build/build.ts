import { ensureBuilt } from './bundle.ts';

ensureBuilt();
