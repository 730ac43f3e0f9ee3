import { z } from 'zod';
import { type Forecaster, isSamePerson } from '../../../shared/model/forecaster.ts';
import type { Setting } from '../settings.ts';
import type { Reader } from '../sql.ts';
import { callerTest, isOwner } from '../teammates.ts';

/** Who forecasts, whatever the version, prompt or context. */
export interface Named {
  name: string;
  type: Forecaster['type'];
  signer: string;
  /** Another workspace signed it. */
  isMerged: boolean;
  /** The name, with its type and signer where those set it apart. Screens group, colour and filter by it. */
  displayName: string;
}

/** Set in the copy of a format 1 bundle, whose stated scores take "Me" and "me" for two people. */
export const caseSensitiveNames: Setting<boolean> = { name: 'caseSensitiveNames', schema: z.boolean(), initial: false };

/** The forecaster entry that stands for this one: for a person, that of the first spelling of their name. */
export function firstSpelling(db: Reader, seq: number): number {
  const people = db.all<{ seq: number; name: string; own: string }>(
    `SELECT other.seq, other.name, one.name AS own FROM forecasters one CROSS JOIN forecasters other USING (signer, type)
     WHERE one.seq = +? AND type = 'person' ORDER BY other.seq`,
    seq,
  );
  return people.find(({ name, own }) => isSamePerson(name, own))?.seq ?? seq;
}

/** How a merged record names its signer. */
export function signedBy(signer: string): string {
  return `signed ${signer.slice(0, 8)}`;
}

export function withDetails(name: string, details: (string | false)[]): string {
  const given = details.filter((detail) => detail !== false);
  return given.length === 0 ? name : `${name} (${given.join(', ')})`;
}

/** A forecaster's own name, as it is shown. `hasNamesake`: its signer has a forecaster of another type by that name. */
export function displayNameOf(
  { name, type, signer, isMerged }: Omit<Named, 'displayName'>,
  hasNamesake: boolean,
): string {
  return withDetails(name, [hasNamesake && type, isMerged && signedBy(signer)]);
}

/** Whether a forecaster is the caller, whose own forecasts are never hidden from them. */
export function ownPersonTest(db: Reader): (one: Pick<Named, 'name' | 'type' | 'isMerged'>) => boolean {
  const isCaller = callerTest(db);
  return ({ name, type, isMerged }) => type === 'person' && !isMerged && isCaller(name);
}

/** Whether the caller may trade on a forecaster's claims: their own, and for an owner any that are no teammate's. */
export function traderTest(db: Reader): (one: Named) => boolean {
  const [isOwnPerson, isNoTeammate] = [ownPersonTest(db), callerTest({ ...db, teammate: undefined })];
  return (one) =>
    isOwnPerson(one) || (isOwner(db) && (one.type !== 'person' || one.isMerged || isNoTeammate(one.name)));
}

function hasName(one: Named, name: string): boolean {
  return one.type === 'person' ? isSamePerson(one.name, name) : one.name === name;
}

/** Whom a name means where forecasts are pooled: this workspace's own before any namesake that was merged. */
export function meantBy<One extends Named>(name: string, all: One[]): One[] {
  const shown = all.filter(({ displayName }) => displayName === name);
  const namesakes = shown.length > 0 ? shown : all.filter((one) => hasName(one, name));
  return namesakes.some(({ isMerged }) => !isMerged) ? namesakes.filter(({ isMerged }) => !isMerged) : namesakes;
}

/** What a filter of scores calls just this forecaster, since there a bare name takes in its merged namesakes. */
function exactNameOf(one: Named): string {
  return one.isMerged ? one.displayName : `${one.displayName} (yours)`;
}

/** Whether a filter of scores or of an export lets a forecaster through. Each keeps a row of its own there. */
export function isAmong(names: string[] | undefined, one: Named): boolean {
  return (
    !names?.length || names.some((name) => hasName(one, name) || [one.displayName, exactNameOf(one)].includes(name))
  );
}

/** Every name that `isAmong` knows these by, beside their bare ones. */
export function filterNamesOf(all: Named[]): string[] {
  const shared = new Set(all.filter(({ isMerged }) => isMerged).map(({ name }) => name.toLowerCase()));
  return all.map((one) => (shared.has(one.name.toLowerCase()) ? exactNameOf(one) : one.displayName));
}
