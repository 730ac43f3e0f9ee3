import {
  ARENA_DEFAULTS,
  type Arena,
  type ArenaSettings,
  arenaSettings,
  DEFAULT_MIN_GAP_HOURS,
} from '../../../shared/contract/arenas.ts';
import { readTyped, readTypedPercent, spellPercent } from '../../../shared/presentation/typed-numbers.ts';

/** An arena as it is typed. */
export interface ArenaForm
  extends Pick<ArenaSettings, 'venues' | 'forecasters' | 'query' | 'gatherNews' | 'timestamp'> {
  name: string;
  dailyBudgetUsd: string;
  eventsPerDay: string;
  categories: string;
  minVolume: string;
  /** In percent. */
  nearCertain: string;
  maxDaysToEnd: string;
  plan: ArenaSettings['rounds']['kind'];
  minGapHours: string;
  hoursBefore: string;
}

export const LABELS = {
  dailyBudgetUsd: 'Daily budget ($)',
  eventsPerDay: 'New events a day',
  query: 'Search words',
  categories: 'Categories',
  minVolume: 'Least volume',
  nearCertain: 'Near-certain from (%)',
  maxDaysToEnd: 'Ends within (days)',
  minGapHours: 'Smallest gap (hours)',
  hoursBefore: 'Hours before the end',
};

export function formOf(arena: Arena | undefined): ArenaForm {
  const { venues, query, gatherNews, rounds, ...settings } = arena?.settings ?? ARENA_DEFAULTS;
  return {
    name: arena?.name ?? '',
    forecasters: arena?.settings.forecasters ?? [],
    dailyBudgetUsd: String(arena?.settings.dailyBudgetUsd ?? ''),
    venues,
    query,
    gatherNews,
    timestamp: settings.timestamp,
    eventsPerDay: String(settings.eventsPerDay),
    categories: settings.categories.join(', '),
    minVolume: String(settings.minVolume),
    nearCertain: spellPercent(settings.nearCertain),
    maxDaysToEnd: String(settings.maxDaysToEnd),
    plan: rounds.kind,
    minGapHours: String(rounds.kind === 'halfway' ? rounds.minGapHours : DEFAULT_MIN_GAP_HOURS),
    hoursBefore: rounds.kind === 'horizons' ? rounds.hoursBefore.join(', ') : '168, 72, 24, 6',
  };
}

function listIn(text: string): string[] {
  return text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);
}

const EXPECTED: Record<keyof typeof LABELS, string> = {
  dailyBudgetUsd: 'an amount in dollars, such as 2.50',
  eventsPerDay: 'a whole number from 0 to 500',
  query: 'at most 200 characters',
  categories: 'at most 50 names',
  minVolume: 'a number, with no separators',
  nearCertain: 'a number above 50, up to 100',
  maxDaysToEnd: 'a number above 0, up to 3650',
  minGapHours: 'a number from 0.25 to 8760',
  hoursBefore: 'up to 20 numbers from 0.25 to 8760, with commas between them',
};

function isLabelled(key: PropertyKey): key is keyof typeof LABELS {
  return Object.hasOwn(LABELS, key);
}

/** Throws an error that names each field at fault. */
export function settingsOf(form: ArenaForm): ArenaSettings {
  const parsed = arenaSettings.safeParse({
    ...form,
    dailyBudgetUsd: readTyped(form.dailyBudgetUsd),
    eventsPerDay: readTyped(form.eventsPerDay),
    categories: listIn(form.categories),
    minVolume: readTyped(form.minVolume),
    nearCertain: readTypedPercent(form.nearCertain),
    maxDaysToEnd: readTyped(form.maxDaysToEnd),
    rounds: {
      kind: form.plan,
      minGapHours: readTyped(form.minGapHours),
      hoursBefore: listIn(form.hoursBefore).map((hours) => readTyped(hours)),
    },
  });
  const faults = (parsed.error?.issues ?? []).map(({ path, message }) => {
    const field = path.find(isLabelled);
    return field ? `${LABELS[field]}: expected ${EXPECTED[field]}.` : `${message}.`;
  });
  if (form.name.trim() === '') faults.unshift('Give the arena a name.');
  if (!parsed.success || faults.length > 0) throw new Error([...new Set(faults)].join('\n'));
  return parsed.data;
}
