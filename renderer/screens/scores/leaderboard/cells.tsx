import type { ReactElement } from 'react';
import type { ScoreRow, ScoreSettings } from '../../../../shared/contract/scores.ts';
import { countOf, formatFixed, formatInterval, formatSigned } from '../../../../shared/model/format.ts';
import { bets, correctionsOf, judgedRow, LEADERBOARD } from '../../../../shared/presentation/score-tables.ts';
import { leakCuresOf } from '../../../../shared/presentation/verdict-words.ts';
import { MIN_EVENTS } from '../../../../shared/scoring/verdict.ts';
import { countsInWords, EXCLUSIONS, FLAGS, LONG_SHOT_NOTE } from '../../../../shared/scoring/wording.ts';
import { EvidenceChart } from '../../../charts/Evidence.tsx';
import { Explain } from '../../../components/Badge.tsx';
import { Verdict } from '../../../components/Verdict.tsx';

export function VerdictCell({ row, settings }: { row: ScoreRow; settings: ScoreSettings }): ReactElement {
  const { forecasterId, events, label } = row;
  const judged = judgedRow(row);
  if (!judged) {
    return (
      <span className="muted small">
        {forecasterId === 'market' ? 'The baseline' : events > 0 && 'No fresh prices'}
      </span>
    );
  }
  const about = { subject: `${label} against the market`, judged };
  return <Verdict {...about} chart={<EvidenceChart {...about} of={{ settings, row: row.row }} />} />;
}

export function RowNotes({ row }: { row: ScoreRow }): ReactElement {
  const { hindsight, ...flags } = row.flags;
  const { failed } = row.excluded;
  const notes = [
    row.provisional && { name: 'provisional', lines: [`Under ${MIN_EVENTS} events, so it has no rank`] },
    row.derived !== null && {
      name: hindsight ? 'hindsight' : 'derived',
      lines: [row.derived, ...countsInWords(FLAGS, { hindsight })],
    },
    {
      name: row.mayHaveKnown ? 'may have known' : 'caveats',
      lines: [...countsInWords(FLAGS, flags), ...leakCuresOf(flags).map((cure) => cure.slice(0, -1))],
    },
    { name: `${row.corrected} corrected`, lines: correctionsOf(row) },
    row.longShots && bets(row) && { name: 'long shots', lines: [LONG_SHOT_NOTE.slice(0, -1)] },
    { name: failed ? `${failed} failed` : 'exclusions', lines: countsInWords(EXCLUSIONS, row.excluded) },
  ];
  return (
    <span className="below under-name notes">
      {notes.map(
        (note) =>
          note &&
          note.lines.length > 0 && (
            <Explain key={note.name} text={note.lines.map((line) => <p key={line}>{line}.</p>)}>
              {note.name}
            </Explain>
          ),
      )}
    </span>
  );
}

interface ScoreProps {
  row: ScoreRow;
  score: 'brier' | 'ece' | 'averageReturn';
}

export function ScoreCell({ row, score }: ScoreProps): ReactElement | null {
  if (score === 'averageReturn' && !bets(row)) return null;
  const { digits = 0 } = LEADERBOARD[score];
  const [value, interval] = [formatFixed(row[score], digits), row[`${score}Interval`]];
  return (
    <>
      {score === 'averageReturn' && row.longShots ? (
        <Explain text={LONG_SHOT_NOTE}>
          <span className="doubtful">{value}</span>
        </Explain>
      ) : (
        value
      )}
      {interval && <span className="below nowrap">{formatInterval(interval, digits - 1)}</span>}
    </>
  );
}

/** A gap on less than this share of a row's events says how many it has. */
const MOST = 0.9;

export function GapCell({ row }: { row: ScoreRow }): ReactElement | null {
  const { forecasterId, events, pairedEvents, brierVsMarket, brierVsMarketInterval: interval } = row;
  if (forecasterId === 'market' || pairedEvents === 0) return null;
  // An end near 0 gets a digit more, to show which side it lies on.
  const isClose = interval?.some((end) => Math.abs(end) < 0.0005);
  return (
    <>
      {formatSigned(brierVsMarket, 4)}
      {interval && <span className="below nowrap">{formatInterval(interval, isClose ? 4 : 3)}</span>}
      {pairedEvents < MOST * events && <span className="below nowrap">on {countOf(pairedEvents, 'event')}</span>}
    </>
  );
}
