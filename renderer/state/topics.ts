import type { QueryKey } from '@tanstack/react-query';
import type { Client } from '../../shared/contract/index.ts';
import type { Topic } from '../../shared/contract/workspace.ts';

type Name = { [Feature in keyof Client]: Feature | `${Feature}.${keyof Client[Feature] & string}` }[keyof Client];

const SCORES: Topic[] = ['scores'];
const EVENTS: Topic[] = ['entries', 'hidden', 'time'];

/** What a feature's routes read, or one of them. The rest are cheap, and reload on any change. */
const READS: Partial<Record<Name, Topic[]>> = {
  scores: SCORES,
  analysis: SCORES,
  compare: SCORES,
  'challenges.records': SCORES,
  'challenges.results': SCORES,
  'events.derived': ['scores', 'hidden', 'time'],
  'events.list': EVENTS,
  'events.find': EVENTS,
  'events.facets': ['entries'],
  'events.trail': ['entries'],
  'events.entry': EVENTS,
  'runs.attempt': EVENTS,
  'forecastSets.list': ['entries'],
  claims: EVENTS,
};

/** A route's key begins with its path. */
export function topicsOf([path]: QueryKey): Topic[] {
  const [feature, route] = Array.isArray(path) ? (path as string[]) : [];
  return READS[`${feature}.${route}` as Name] ?? READS[feature as Name] ?? ['state', 'time'];
}
