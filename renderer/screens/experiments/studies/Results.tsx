import { Hourglass } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { StudyAnswer, StudyResults } from '../../../../shared/contract/studies.ts';
import { formatFixed } from '../../../../shared/model/format.ts';
import { answerInWords } from '../../../../shared/presentation/studies/answer.ts';
import { chartedTables } from '../../../../shared/presentation/studies/parts.ts';
import type { StudyRow } from '../../../../shared/presentation/studies/tables.ts';
import { Dialog } from '../../../components/Dialog.tsx';
import { Checkbox, type Choice, Segmented } from '../../../components/Fields.tsx';
import { LeftOut } from '../../../components/LeftOut.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { Empty, Notice, Notices, Query } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { api } from '../../../state/api.ts';
import { CALLS_COLUMN } from '../runs/RunProgress.tsx';
import { ArmCards, GateNotice } from './ArmCards.tsx';
import { MarkedPages } from './MarkedPages.tsx';
import { ResultCard } from './ResultCard.tsx';

const RESULTS = { recall: 'Grade', judge: 'Mean, model-labelled', leak: 'Model-labelled' };

interface Props {
  results: StudyResults;
  row: StudyRow;
  onClose: () => void;
}

/** The events behind a row or a point. */
function AnswersDialog({ results, row: { label, provenance, category, arms }, onClose }: Props): ReactElement {
  const withLeaks = 'loss' in results && results.withLeaks;
  const input = { name: results.name, label, provenance, category, arms, withLeaks };
  const columns: Column<StudyAnswer>[] = [
    { header: 'Event', cell: ({ event, title }) => <EventLink event={event} title={title} /> },
    ...(arms ? [{ header: 'Arm', width: 160, cell: ({ arm }: StudyAnswer) => arm }] : []),
    {
      header: 'loss' in results ? results.loss : RESULTS[results.kind],
      right: true,
      width: arms ? 110 : 170,
      cell: ({ result }) => (typeof result === 'string' ? result : formatFixed(result, arms ? 3 : 1)),
    },
    CALLS_COLUMN,
  ];
  const subject = results.kind === 'experiment' && arms ? arms.join(' against ') : label;
  return (
    <Dialog wide title={category === null ? subject : `${subject} in ${category}`} onClose={onClose}>
      <Query of={api.studies.answers.queryOptions({ input })} what="answers">
        {(rows) => <Table boxed label="Answers" columns={columns} rows={rows} minWidth={640} maxHeight="60vh" />}
      </Query>
    </Dialog>
  );
}

const BREAKDOWNS: Choice<boolean>[] = [
  [false, 'All events'],
  [true, 'By category'],
];

interface ResultsProps {
  results: StudyResults;
  /** Whether arms that may have known the outcome are judged anyway. */
  leaks: { checked: boolean; onChange: (checked: boolean) => void };
}

export function Results({ results, leaks }: ResultsProps): ReactElement {
  const { excluded, differences } = results;
  const hasLeaks = differences.some(({ evidence }) => evidence?.obstacles.includes('mayHaveKnown'));
  const [byCategory, setByCategory] = useState(false);
  const [opened, setOpened] = useState<StudyRow>();
  const tables = useMemo(
    () => chartedTables(results, byCategory).filter(({ rows }) => rows.length > 0 && results.scores.length > 0),
    [results, byCategory],
  );
  const gate = 'loss' in results && <GateNotice results={results} />;
  return (
    <>
      {tables.length === 0 && gate}
      {tables.length === 0 ? (
        <div className="card">
          <Empty icon={Hourglass} title="No results yet">
            They appear as {excluded.unresolved ? 'its events resolve' : 'it runs and answers arrive'}.
          </Empty>
        </div>
      ) : (
        <>
          <Notices tone="accent" texts={answerInWords(results)} />
          {gate}
          <div className="row">
            <Segmented label="Breakdown" value={byCategory} onChange={setByCategory} choices={BREAKDOWNS} />
            {(hasLeaks || leaks.checked) && <Checkbox {...leaks}>Judge arms that may have known the outcome</Checkbox>}
          </div>
        </>
      )}
      {results.kind === 'judge' && tables.length > 0 && (
        <Notice tone="warn">
          These scores are model-labelled: the opinion of {results.judge} on the reasoning. They enter no leaderboard.
        </Notice>
      )}
      {tables.map((table) => (
        <ResultCard key={table.measures} table={table} byCategory={byCategory} onOpen={setOpened} />
      ))}
      {'loss' in results && tables.length > 0 && !byCategory && <ArmCards results={results} />}
      {results.kind === 'leak' && results.marked.length > 0 && <MarkedPages results={results} />}
      {Object.keys(excluded).length > 0 && <LeftOut excluded={excluded} />}
      {opened && <AnswersDialog results={results} row={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
