import {
  answerInWords,
  consensusInWords,
  resultInWords,
  SHAPE_NAMES,
  scoreInWords,
} from '../../shared/challenge-words.ts';
import {
  type ChallengeDetail,
  type ChallengeEvidence,
  type ChallengeList,
  POINTS_CAVEAT,
  type RuleInWords,
  type TemplateView,
  type TrackRecord,
  type TrackRecords,
} from '../../shared/contract/challenges.ts';
import { countOf, formatFixed, formatPercent, NO_VALUE } from '../../shared/format.ts';
import { type Column, formatTable } from './output.ts';

export function listInWords({ total, challenges }: ChallengeList): string {
  if (total === 0) return 'There is no such challenge. See "reckoner challenges templates" for some to publish.';
  const table = formatTable(challenges, [
    { title: 'Id', cell: ({ id }) => id.slice(0, 8) },
    {
      title: 'Status',
      cell: ({ status, settlement }) => (settlement?.by === 'person' ? `${status} by a person` : status),
    },
    { title: 'Deadline', cell: ({ deadline }) => deadline },
    { title: 'Entrants', cell: ({ entrants }) => String(entrants), align: 'right' },
    { title: 'Question', cell: ({ title }) => title },
    { title: 'Result', cell: ({ settlement }) => resultInWords(settlement) },
  ]);
  return total > challenges.length ? `${table}\n${challenges.length} of ${total}.` : table;
}

export function ruleInWords({ title, words }: { title: string; words: RuleInWords }): string {
  return [title, ...words.map(({ term, text }) => `  ${term}: ${text}`)].join('\n');
}

export function detailInWords(detail: ChallengeDetail): string {
  const { id, status, settlement, waiting, submissions, sealed, consensus } = detail;
  const table = formatTable(submissions, [
    { title: 'Forecaster', cell: ({ forecaster }) => forecaster.name },
    { title: 'Stamped', cell: ({ at }) => at },
    { title: 'Standing', cell: ({ standing }) => standing },
    { title: 'Answer', cell: ({ answer }) => answerInWords(answer) },
    { title: 'Score', cell: ({ score }) => scoreInWords(score) },
  ]);
  return [
    `Challenge ${id.slice(0, 8)} is ${status}.`,
    ruleInWords(detail),
    settlement && `${settlement.how}: ${resultInWords(settlement)}`,
    waiting && `Waiting, after ${countOf(waiting.tries, 'try', 'tries')}: ${waiting.problem}`,
    submissions.length > 0 && table,
    sealed > 0 && `${countOf(sealed, 'submission')} sealed until the deadline.`,
    consensus && consensusInWords(consensus),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function evidenceInWords(evidence: ChallengeEvidence): string {
  const parts = evidence.map(({ source, problem, text }) => [source, problem, text].filter(Boolean).join('\n'));
  return parts.join('\n\n') || 'It has no evidence.';
}

export function templatesInWords(templates: TemplateView[]): string {
  return formatTable(templates, [
    { title: 'Template', cell: ({ id }) => id },
    { title: 'Recurs', cell: ({ recurring }) => (recurring ? 'yes' : 'no') },
    { title: 'Next deadline', cell: ({ next }) => next.deadline },
    { title: 'Published', cell: ({ published }) => published?.slice(0, 8) ?? NO_VALUE },
    { title: 'Next question', cell: ({ next }) => next.title },
  ]);
}

const NUMBERS: [string, (record: TrackRecord) => string][] = [
  ['Settled', ({ settled }) => String(settled)],
  ['By hand', ({ settledByHand }) => String(settledByHand)],
  ['Points', ({ points }) => formatFixed(points?.mean ?? null, 1)],
  ['Brier', ({ brier }) => formatFixed(brier?.mean ?? null, 4)],
  ['RPS', ({ rankedProbability }) => formatFixed(rankedProbability?.mean ?? null, 4)],
  ['CRPS/scale', ({ scaledCrps }) => formatFixed(scaledCrps?.mean ?? null, 4)],
  ['Accuracy', ({ accuracy }) => formatPercent(accuracy)],
  ['ECE', ({ ece }) => formatFixed(ece, 4)],
  ['In 50/80/95%', ({ coverage }) => coverage.map(({ share }) => formatPercent(share)).join(' ') || NO_VALUE],
  ['Late', ({ late }) => String(late)],
  ['Cancelled', ({ cancelled }) => String(cancelled)],
  ['Skipped', ({ skipped }) => String(skipped)],
];

export function recordsInWords({ records, notice }: TrackRecords): string {
  const tables = [...Map.groupBy(records, ({ shape }) => shape)].map(([shape, rows]) => {
    const numbers = NUMBERS.filter(([, cell]) => rows.some((row) => cell(row) !== NO_VALUE));
    const table = formatTable(rows, [
      { title: '#', cell: ({ rank }) => String(rank ?? NO_VALUE) },
      {
        title: 'Forecaster',
        cell: ({ forecaster: { name, type, version } }) => `${name} (${type}${version > 1 ? ` v${version}` : ''})`,
      },
      ...numbers.map(([title, cell]): Column<TrackRecord> => ({ title, cell, align: 'right' })),
    ]);
    return [SHAPE_NAMES[shape], table, ...(shape === 'direction' ? [POINTS_CAVEAT] : [])].join('\n');
  });
  return [
    ...tables,
    tables.length > 0 ? `No rank under 30 settled. ${notice}` : 'Nobody has entered a challenge yet.',
  ].join('\n\n');
}
