import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { RecordResults, TrackRecord } from '../../../../shared/contract/challenges.ts';
import { binName } from '../../../../shared/presentation/analysis/reliability.ts';
import { answerInWords, scoreInWords } from '../../../../shared/presentation/challenge-words.ts';
import { Button } from '../../../components/Button.tsx';
import { Card } from '../../../components/Layout.tsx';
import { Loaded } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { openChallenge, WholeButton } from '../../challenges/parts.tsx';

const COLUMNS: Column<RecordResults[number]>[] = [
  {
    header: 'Question and answer',
    cell: ({ title, answer }) => (
      <>
        <WholeButton text={title} />
        <div className="below clip">{answerInWords(answer)}</div>
      </>
    ),
  },
  {
    header: 'Result',
    right: true,
    width: 168,
    cell: ({ result, score }) => (
      <>
        <div className="clip">{result}</div>
        <div className="below clip">{scoreInWords(score)}</div>
      </>
    ),
  },
];

export function SettledAnswers({
  record: { forecaster, shape },
  bin,
  onAll,
}: {
  record: TrackRecord;
  bin: number | undefined;
  onAll: () => void;
}): ReactElement {
  const settings = useFilters(({ scores }) => scores);
  const query = useQuery(
    api.challenges.results.queryOptions({ input: { forecaster: forecaster.id, shape, bin, settings } }),
  );
  const isPart = bin !== undefined;
  return (
    <Card
      title="Settled answers"
      about={isPart && `with a probability of ${binName(bin)}`}
      actions={isPart && <Button onPress={onAll}>Show all</Button>}
      flush
    >
      <Loaded query={query} what="the answers">
        {(rows) => (
          <Table
            label="Settled answers"
            minWidth={340}
            maxHeight={406}
            columns={COLUMNS}
            rows={rows}
            onOpen={({ challenge }) => openChallenge(challenge)}
          />
        )}
      </Loaded>
    </Card>
  );
}
