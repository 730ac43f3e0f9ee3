import { messageOf } from '../../../shared/model/errors.ts';
import { HOUR, MINUTE, SECOND } from '../../../shared/model/time.ts';
import type { Dependencies } from '../dependencies.ts';
import type { Log } from '../host.ts';

export interface Notice {
  title: string;
  body: string;
  /** The key of the event that a click opens. */
  event?: string;
  /** The challenge that a click opens. */
  challenge?: string;
  /** The notices that this one sums up. A log prints these in its place. */
  parts?: Notice[];
}

/** Tells the user, with a desktop notification where there is a desktop. */
export type Notify = (notice: Notice) => void;

export interface ServiceContext {
  signal: AbortSignal;
  /** Paid calls that are in flight when `signal` aborts may go on until this does. They are dropped at once, if absent. */
  dropCalls?: AbortSignal;
  notify: Notify;
  log?: Log;
}

/** Background work that is done in passes. */
export interface Service {
  /** The title of the notice of a fault. */
  heldUp: string;
  everyMs: number;
  /** Does what is due. It may return faults that held up only a part of that. */
  pass(context: ServiceContext): Promise<string[] | void>;
  /** How long it rests after a pass that threw. A minute, if absent. */
  waitAfter?(earlierFaults: number): number;
  /** A rest ends early once this text changes. */
  wakesOn?: () => string;
  restsFirst?: boolean;
  /** A pass that takes longer is stuck. An hour, if absent. */
  longestPassMs?: number;
  /** Its faults leave arenas working. */
  isMinor?: boolean;
  /** Lets go of what it holds between passes. */
  stop?(): Promise<void>;
}

interface Pulse {
  /** When the pass that is under way began, by a clock that neither sleep nor the user moves. */
  busySince: number | null;
  /** Those of the last pass. */
  faults: string[];
  /** How many passes in a row have thrown. */
  failures: number;
}

const pulses = new WeakMap<Dependencies, Map<Service, Pulse>>();

/** The services of this process whose last pass had a fault, or whose present one does not end. */
export function troubledServices(deps: Dependencies): { service: Service; fault: string }[] {
  return [...(pulses.get(deps) ?? [])].flatMap(([service, { busySince, faults }]) => {
    const isStuck = busySince !== null && performance.now() - busySince > (service.longestPassMs ?? HOUR);
    const fault = isStuck ? 'It is stuck. Restart Reckoner.' : faults.join(' ');
    return fault ? { service, fault } : [];
  });
}

/** Makes one pass, and tells of its faults unless the last had them too. Returns how many in a row have thrown. */
export async function takePass(deps: Dependencies, service: Service, context: ServiceContext): Promise<number> {
  const known = pulses.get(deps) ?? new Map<Service, Pulse>();
  const pulse = known.get(service) ?? { busySince: null, faults: [], failures: 0 };
  pulses.set(deps, known.set(service, pulse));
  const told = pulse.faults;
  pulse.busySince = performance.now();
  try {
    pulse.faults = (await service.pass(context)) ?? [];
    pulse.failures = 0;
  } catch (error) {
    if (context.signal.aborted) return 0;
    pulse.faults = [messageOf(error)];
    if (pulse.failures++ === 0) context.log?.failed('service', error);
  } finally {
    pulse.busySince = null;
  }
  for (const body of pulse.faults) if (!told.includes(body)) context.notify({ title: service.heldUp, body });
  return pulse.failures;
}

async function serve(deps: Dependencies, service: Service, context: ServiceContext): Promise<void> {
  const { clock } = deps;
  const { signal } = context;
  const { everyMs, wakesOn } = service;
  const sleep = (ms: number): Promise<void> => clock.sleep(ms, signal).catch(() => {});
  /** Short steps also end it once the machine wakes, or its clock is set. */
  async function rest(ms: number, seen: string | undefined): Promise<void> {
    if (!wakesOn) return sleep(ms);
    const from = clock.now();
    while (!signal.aborted && Math.abs(clock.now() - from) < ms && wakesOn() === seen) await sleep(SECOND);
  }
  if (service.restsFirst) await sleep(everyMs);
  while (!signal.aborted) {
    const seen = wakesOn?.();
    const failures = await takePass(deps, service, context);
    if (signal.aborted) return;
    await rest(failures === 0 ? everyMs : (service.waitAfter?.(failures - 1) ?? MINUTE), seen);
  }
}

/**
 * Runs the services side by side until the signal aborts, and resolves once none touches the ledger. A fault stops no
 * service, and is told once for as long as it lasts.
 */
export async function runServices(deps: Dependencies, services: Service[], context: ServiceContext): Promise<void> {
  const stop = new AbortController();
  const signal = AbortSignal.any([context.signal, stop.signal]);
  const run = (service: Service): Promise<void> =>
    serve(deps, service, { ...context, signal }).finally(() => service.stop?.());
  // What fails outside a pass, such as a notice that cannot be printed, ends them all.
  await Promise.all(services.map((service) => run(service).catch((error: unknown) => stop.abort(error))));
  stop.signal.throwIfAborted();
}
