import { existsSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  Command as Commander,
  CommanderError,
  type CommandUnknownOpts,
  InvalidArgumentError,
  Option,
  type OptionValues,
} from '@commander-js/extra-typings';
import { z } from 'zod';
import type { Client } from '../../shared/contract/index.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { bareNumber, doubtAbout } from '../../shared/presentation/typed-numbers.ts';
import { WORKER_FILE } from '../api/assets.ts';
import { runInline } from '../api/features.ts';
import { localClient } from '../api/router.ts';
import { LEDGER_FILE } from '../ledger/ledger.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { RunTask } from '../platform/host.ts';
import { workerRunner } from '../platform/workers/pool.ts';
import { clockWarning } from '../platform/workspace/clock.ts';
import { openWorkspace, workspaceDirectory } from '../platform/workspace/open.ts';
import { clearProgress, print, printJson, showProgress, warn } from './output.ts';

export const BAD_USAGE = 2;

export const Command = Commander;
export type Command = Commander<[], { workspace?: string; json?: true }>;
/** A command, or a set of options, with these arguments and options so far. */
export type Declared<Args extends unknown[], Options extends OptionValues = {}> = Commander<Args, Options>;
export type OptionsOf<Given extends { opts(): unknown }> = ReturnType<Given['opts']>;

export interface CommandContext {
  client: Client;
  /** The workspace opens when this or the client is first used, so bad usage leaves none behind. */
  deps: Dependencies;
  json: boolean;
  /** Prints the result: as JSON under `--json`, and else as `inWords` puts it. */
  show: <Result>(result: Result, inWords: (result: Result) => string) => void;
}

type Work<Given extends unknown[]> = (context: CommandContext, ...given: Given) => Promise<void>;

declare module '@commander-js/extra-typings' {
  interface Command<Args, Opts, GlobalOpts> {
    subcommand<Usage extends string>(
      usage: Usage,
      description: string,
      options?: CommandOptions,
    ): Command<InferCommandArguments<Usage>, {}, Opts & GlobalOpts>;
    choice<Usage extends string, const Value extends string>(
      usage: Usage,
      description: string,
      values: readonly Value[],
    ): Command<Args, InferOptions<Opts, Usage, undefined, undefined, false, undefined, Value>, GlobalOpts>;
    /** Adds options that several commands share. */
    include<Shared extends OptionValues>(shared: Command<[], Shared>): Command<Args, Opts & Shared, GlobalOpts>;
    /** Its action. A mistyped folder is an error, and not an empty workspace. */
    run(work: Work<[...Args, Opts]>): this;
    /** The same for a command that may be the first in a new workspace. */
    runCreating(work: Work<[...Args, Opts]>): this;
    /** The same for one that needs no workspace, always or `when` its options say so. Where the user has none yet, none is left behind. */
    runAnywhere(work: Work<[...Args, Opts]>, when?: (options: Opts) => boolean): this;
  }
}

export const runInWorker = workerRunner(WORKER_FILE);
/** Left to itself, the space for short-lived objects grows to 130 MB, and writing tables gains nothing by it. */
const runInSmallWorker = workerRunner(WORKER_FILE, { resourceLimits: { maxYoungGenerationSizeMb: 12 } });
/** An import would spend more time on collecting with less, and gains only 100 MB of garbage by more. */
const runInImportWorker = workerRunner(WORKER_FILE, { resourceLimits: { maxYoungGenerationSizeMb: 48 } });
const WORKERS: Partial<Record<string, RunTask>> = { tables: runInSmallWorker, imports: runInImportWorker };

/** Inline work never yields to its caller. So the bar is drawn from here, and work that can be stopped gets a worker. */
const runWithBar: RunTask = (deps, name, input, { signal } = {}) => {
  const inWorker = WORKERS[name.split('.')[0] ?? ''] ?? runInWorker;
  return (signal ? inWorker : runInline)(deps, name, input, { report: showProgress, signal });
};

function open(directory: string, mustExist: boolean): Dependencies {
  if (mustExist && !existsSync(join(directory, LEDGER_FILE)))
    throw new UserError(`There is no workspace in ${directory}.`);
  const deps = openWorkspace(directory);
  const warning = clockWarning(deps);
  if (warning) warn(`warning: ${warning}`);
  return deps;
}

function withAction(
  command: CommandUnknownOpts,
  work: Work<unknown[]>,
  whenMissing: () => 'fail' | 'create' | 'scratch',
): CommandUnknownOpts {
  const common = (): OptionsOf<Command> => command.optsWithGlobals();
  return command.action(async (...given) => {
    const ifMissing = whenMissing();
    let opened: Dependencies | undefined;
    const directory = (): string => workspaceDirectory(common().workspace, process.env);
    const needsScratch = ifMissing === 'scratch' && !common().workspace && !existsSync(join(directory(), LEDGER_FILE));
    using scratch = needsScratch ? mkdtempDisposableSync(join(tmpdir(), 'reckoner-')) : null;
    const current = (): Dependencies =>
      (opened ??= open(scratch?.path ?? directory(), !scratch && ifMissing !== 'create'));
    const context: CommandContext = {
      client: localClient({ current, runTask: runWithBar }),
      get deps() {
        return current();
      },
      json: common().json ?? false,
      show(result, inWords) {
        clearProgress();
        if (context.json) printJson(result);
        else print(inWords(result));
      },
    };
    await work(context, ...given).finally(() => opened?.ledger.close());
  });
}

Object.assign(Commander.prototype, {
  subcommand(usage: string, description: string, options?: { isDefault?: boolean }) {
    return this.command(usage, options).description(description);
  },
  choice(usage: string, description: string, values: string[]) {
    return this.addOption(new Option(usage, description).choices(values));
  },
  include({ options }: Commander) {
    // Copies, so that one command can hide an option without hiding it in the others.
    for (const option of options) this.addOption(Object.assign(new Option(option.flags), option));
    return this;
  },
  run(work: Work<unknown[]>) {
    return withAction(this, work, () => 'fail');
  },
  runCreating(work: Work<unknown[]>) {
    return withAction(this, work, () => 'create');
  },
  runAnywhere(work: Work<unknown[]>, when: (options: OptionValues) => boolean = () => true) {
    return withAction(this, work, () => (when(this.opts()) ? 'scratch' : 'fail'));
  },
} satisfies ThisType<CommandUnknownOpts>);

/** Begins a set of options for `include`. */
export function sharedOptions(): Commander {
  return new Commander();
}

export function misuse(message: string): never {
  warn(`error: ${message}`);
  throw new CommanderError(BAD_USAGE, 'reckoner.misuse', message);
}

/** An option parser whose failure is bad usage. */
export function parsedBy<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (!parsed.success) throw new InvalidArgumentError(messageOf(parsed.error));
    return parsed.data;
  };
}

/** A number as typed. `z.coerce` would take an empty text for 0. */
export const numeral = z
  .string()
  .refine((text) => !doubtAbout(text), { error: ({ input }) => doubtAbout(String(input)) })
  .transform(bareNumber)
  .refine((digits) => /^-?(\d+\.?\d*|\.\d+)$/.test(digits), 'Expected a number, such as 5, 2.50 or 1,000')
  .transform(Number);

export function numeric(schema: z.ZodType<number, number> = z.number()): (text: string) => number {
  return parsedBy(numeral.pipe(schema));
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Aborts on Ctrl-C, SIGTERM or a closed terminal, so that a command can stop cleanly. The launcher may pass the same signal on twice. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return controller.signal;
}

/** Work that Ctrl-C stops, with what to say then. */
export function stoppable<Result>(stopped: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const signal = interruption();
  return work(signal)
    .catch((error: unknown) => {
      throw signal.aborted ? new Error(`Stopped. ${stopped}`) : error;
    })
    .finally(() => {
      // Whatever the command does next is not listening.
      if (!signal.aborted) for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(name);
    });
}
