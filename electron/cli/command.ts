import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command as Commander, InvalidArgumentError } from 'commander';
import { z } from 'zod';
import type { Client } from '../../shared/contract/index.ts';
import { UserError } from '../../shared/model/errors.ts';
import { runInline } from '../api/features.ts';
import { localClient } from '../api/router.ts';
import { LEDGER_FILE } from '../ledger/ledger.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { RunTask } from '../platform/host.ts';
import { clockWarning } from '../platform/workspace/clock.ts';
import { openWorkspace, workspaceDirectory } from '../platform/workspace/open.ts';
import { clearProgress, print, printJson, showProgress, warn } from './output.ts';

export interface CommonOptions {
  workspace?: string;
  json?: boolean;
}

export interface CommandContext {
  command: Commander;
  client: Client;
  deps: Dependencies;
  /** Prints the result: as JSON under `--json`, and else as `inWords` puts it. */
  show: <Result>(result: Result, inWords: (result: Result) => string) => void;
}

/** Inline work never yields to its caller, so the bar is drawn from here. */
const runWithBar: RunTask = (deps, name, input) => runInline(deps, name, input, { report: showProgress });

/** Opens the workspace for one command. With `mustExist`, a mistyped folder is an error and not an empty workspace. */
export async function inWorkspace(
  command: Commander,
  work: (context: CommandContext) => Promise<void>,
  { mustExist = false }: { mustExist?: boolean } = {},
): Promise<void> {
  const { workspace, json } = command.optsWithGlobals<CommonOptions>();
  const directory = workspaceDirectory(workspace, process.env);
  if (mustExist && !existsSync(join(directory, LEDGER_FILE)))
    throw new UserError(`There is no workspace in ${directory}.`);
  const deps = openWorkspace(directory);
  try {
    const warning = clockWarning(deps);
    if (warning) warn(`warning: ${warning}`);
    await work({
      command,
      deps,
      client: localClient({ current: () => deps, runTask: runWithBar }),
      show(result, inWords) {
        clearProgress();
        if (json) printJson(result);
        else print(inWords(result));
      },
    });
  } finally {
    deps.ledger.close();
  }
}

/** It is given the command's arguments, and then its options. */
type Work<Given extends unknown[]> = (context: CommandContext, ...given: Given) => Promise<void>;

export class Command extends Commander {
  override createCommand(name?: string): Command {
    return new Command(name);
  }

  /** Its action, in a workspace that exists. */
  run<Given extends unknown[]>(work: Work<Given>, mustExist = true): this {
    return this.action((...given) => inWorkspace(this, (context) => work(context, ...(given as Given)), { mustExist }));
  }

  /** The same for a command that may be the first in a new workspace. */
  runCreating<Given extends unknown[]>(work: Work<Given>): this {
    return this.run(work, false);
  }
}

/** An option parser whose failure is bad usage (exit 2). */
export function parsedBy<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (!parsed.success) throw new InvalidArgumentError(`${parsed.error.issues[0]?.message ?? 'Invalid'}.`);
    return parsed.data;
  };
}

/** A number as typed. `z.coerce` would take an empty text for 0. */
export const numeral = z
  .string()
  .regex(/^-?(\d+\.?\d*|\.\d+)$/, 'Expected a number')
  .transform(Number);

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Aborts on Ctrl-C or SIGTERM, so that a command can stop cleanly. The launcher may pass the same signal on twice. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => controller.abort());
  return controller.signal;
}
