import { join } from 'node:path';
import { z } from 'zod';
import type { ReasonKind, WebhookStatus } from '../../../shared/contract/today.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { isWebLink } from '../../../shared/model/links.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import { formatUtc, HOUR, MINUTE, SECOND, toInstant } from '../../../shared/model/time.ts';
import { REASON_NAMES } from '../../../shared/presentation/today-words.ts';
import { mayLeave } from '../../ledger/queries/privacy.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { TODAY_SETTINGS } from '../../ledger/thresholds.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type FoundKey, findKey, keyName, storeKey } from '../../platform/keys/keys.ts';
import { tryLock } from '../../platform/locks/file-lock.ts';
import { requestUrl } from '../../platform/net/request.ts';
import { backOff } from '../../platform/net/retry.ts';
import { formatFor, oneLine, pack } from './formats.ts';

const VARIABLE = 'RECKONER_WEBHOOK_URL';
/** The gap is that at which ntfy.sh refills its allowance, the strictest of the three. */
const TARGET = { name: 'The webhook', gapMs: 5 * SECOND };

/** Set once any process has had an address, so that one without it still keeps alerts for the one that has. */
const IN_USE: Setting<boolean> = { name: 'webhook.inUse', schema: z.boolean(), initial: false };

const LAST_TRY: Setting<number> = { name: 'webhook.lastTry', schema: z.number(), initial: 0 };

const failure = z.object({ at: z.number(), message: z.string(), earlier: z.int() }).nullable();
type Failure = z.infer<typeof failure>;
const FAILURE: Setting<Failure> = { name: 'webhook.failure', schema: failure, initial: null };

const retryAt = ({ at, earlier }: NonNullable<Failure>): number => at + backOff(earlier, MINUTE, HOUR);

/** Each workspace has its own. */
const nameOf = ({ ledger }: Dependencies): string => keyName('webhook', [ledger.author], null);

const findAddress = (deps: Dependencies): FoundKey | undefined =>
  findKey(deps, { name: nameOf(deps), variable: VARIABLE });

export function usesWebhook(deps: Dependencies): boolean {
  return findAddress(deps) !== undefined || readSetting(deps.ledger.db, IN_USE);
}

export function webhookStatus(deps: Dependencies): WebhookStatus {
  const { db } = deps.ledger;
  const last = readSetting(db, FAILURE);
  return {
    source: findAddress(deps)?.source ?? null,
    variable: VARIABLE,
    waiting: db.column('SELECT count(*) FROM alerts WHERE unsent')[0] ?? 0,
    failure: last && { at: toInstant(last.at), message: last.message, retryAt: toInstant(retryAt(last)) },
  };
}

function parseAddress(address: string, what: string): URL {
  if (isWebLink(address) && !/\s/.test(address)) return new URL(address);
  throw new UserError(`${what} must be a whole address, such as https://ntfy.sh/TOPIC.`);
}

export async function setWebhook(deps: Dependencies, url: string | null): Promise<void> {
  if (url !== null) parseAddress(url, 'A webhook');
  await storeKey(deps, nameOf(deps), url);
  await deps.ledger.write((tx) => {
    writeSetting(tx, IN_USE, url !== null);
    writeSetting(tx, FAILURE, null);
    if (url === null) tx.run('UPDATE alerts SET unsent = 0 WHERE unsent');
  });
}

/** Sends as many of the texts as one message takes, and says how many. */
async function post(deps: Dependencies, address: string, texts: string[], signal?: AbortSignal): Promise<number> {
  const url = parseAddress(address, VARIABLE);
  const format = formatFor(url, readSetting(deps.ledger.db, TODAY_SETTINGS).webhookFormat);
  const { text, count } = pack(format, texts);
  // With headers, even none, no redirect is followed.
  const headers: Record<string, string> = {};
  if (url.username || url.password) {
    const login = decodeURIComponent(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${Buffer.from(login).toString('base64')}`;
    url.username = url.password = '';
  }
  try {
    await requestUrl(deps, TARGET, url.href, { ...format.request(text), headers, signal, attempts: 1 });
    return count;
  } catch (error) {
    if (!(error instanceof ServiceError) || error.status === null) throw error;
    // The server's own words could quote the address.
    const what =
      error.failure === 'outage' ? 'is busy or in trouble' : 'refused the message. Check its address and form';
    throw new ServiceError(error.failure, `The webhook answered HTTP ${error.status}: it ${what}.`, error.status);
  }
}

export async function testWebhook(deps: Dependencies, signal?: AbortSignal): Promise<void> {
  const address = findAddress(deps)?.key;
  if (!address) throw new UserError(`The webhook has no address. Enter it in Settings, or set ${VARIABLE}.`);
  await post(deps, address, ['A test from Reckoner. Your alerts will arrive here.'], signal);
  await deps.ledger.write((tx) => writeSetting(tx, FAILURE, null));
}

export interface Message {
  title: string;
  body: string;
}

const textOf = ({ title, body }: Message): string => `${oneLine(title)}\n${oneLine(body)}`;

/** Keeps a message that is about no event until the webhook takes it. */
export function queueMessage(deps: Dependencies, tx: Writer, message: Message): void {
  tx.run("DELETE FROM alerts WHERE event = '' AND NOT unsent");
  const sql = "INSERT INTO alerts (event, kind, occasion, at, prices, text, unsent) VALUES ('', '', '', ?, x'', ?, 1)";
  if (usesWebhook(deps)) tx.run(sql, deps.ledger.now(), textOf(message));
}

/** For a message that cannot be kept. Says whether it needs no other try. */
export async function sendNow(deps: Dependencies, message: Message, signal?: AbortSignal): Promise<boolean> {
  const address = findAddress(deps)?.key;
  return !address || (await post(deps, address, [textOf(message)], signal).catch(() => 0)) > 0;
}

interface Unsent {
  id: number;
  event: string;
  /** Null for a message that is about no event. */
  title: string | null;
  kind: ReasonKind;
  at: number;
  text: string;
}

const UNSENT = `SELECT id, event, title, kind, at, text FROM alerts LEFT JOIN events ON key = event
  WHERE unsent ORDER BY id LIMIT 40`;

/** Privacy is asked as it is sent, since a question may have been made private while its alert waited. */
function wordsOf(db: Reader, { event, title, kind, at, text }: Unsent, now: number): string {
  const age = now - at > 10 * MINUTE ? `, as of ${formatUtc(at)}` : '';
  if (title === null) return text.replace('\n', `${age}\n`);
  const heading = `${REASON_NAMES[kind]}${age}`;
  if (!mayLeave(db, event, 'webhook')) return `${heading}: a private question. See Today.`;
  return `${heading}: ${oneLine(title)}\n${oneLine(text)}`;
}

async function sendUnsent(deps: Dependencies, address: string, signal?: AbortSignal): Promise<void> {
  const { ledger } = deps;
  for (let alerts; (alerts = ledger.db.all<Unsent>(UNSENT)).length > 0; ) {
    const texts = alerts.map((alert) => wordsOf(ledger.db, alert, ledger.now()));
    // While the ledger takes no write, what is sent could not be marked, and would go out again and again.
    await ledger.write((tx) => writeSetting(tx, LAST_TRY, ledger.now()));
    const sent = alerts.slice(0, await post(deps, address, texts, signal));
    await ledger.write((tx) => {
      for (const { id } of sent) tx.run('UPDATE alerts SET unsent = 0 WHERE id = ?', id);
      writeSetting(tx, FAILURE, null);
    });
  }
}

/** Sends what waits, oldest first, unless a failure says to wait. Returns what holds it up. */
export async function deliver(deps: Dependencies, signal?: AbortSignal): Promise<string[]> {
  const { ledger } = deps;
  const address = findAddress(deps)?.key;
  if (!address) return [];
  if (!readSetting(ledger.db, IN_USE)) await ledger.write((tx) => writeSetting(tx, IN_USE, true));
  if (!ledger.db.get(UNSENT)) return [];
  const last = readSetting(ledger.db, FAILURE);
  if (last && ledger.now() >= last.at && ledger.now() < retryAt(last)) return [last.message];
  const lock = tryLock(join(ledger.directory, 'webhook.lock'));
  try {
    if (lock) await sendUnsent(deps, address, signal);
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const message = messageOf(error);
    await ledger.write((tx) => {
      const earlier = (readSetting(tx, FAILURE)?.earlier ?? -1) + 1;
      writeSetting(tx, FAILURE, { at: ledger.now(), message, earlier });
    });
    return [message];
  } finally {
    lock?.release();
  }
}
