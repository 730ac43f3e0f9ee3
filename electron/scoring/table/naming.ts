import { UserError } from '../../../shared/model/errors.ts';

/** Finds what a user means by a name. `namesOf` gives each thing's names, from the most exact to the least. */
export function oneNamed<Thing>(
  name: string,
  things: Thing[],
  namesOf: (thing: Thing) => string[],
  whereNot: string,
): Thing {
  const named = things.map((thing) => ({ thing, names: namesOf(thing) }));
  const isOwn = (one: string): boolean => named.filter(({ names }) => names.includes(one)).length === 1;
  const choices = (some: typeof named): string =>
    some.map(({ names }) => `"${names.findLast(isOwn) ?? names[0]}"`).join(', ');
  const [match, ...others] = named.filter(({ names }) => names.includes(name));
  if (!match)
    throw new UserError(`"${name}" ${whereNot}.${named.length > 0 ? ` Choose from: ${choices(named)}.` : ''}`);
  if (others.length > 0) throw new UserError(`"${name}" could be any of: ${choices([match, ...others])}. Name one.`);
  return match.thing;
}
