import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { StudyAnswer, StudyKind } from '../../../../shared/contract/studies.ts';
import { formatFixed } from '../../../../shared/model/format.ts';
import { AttemptDialog } from '../../../components/AttemptDialog.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { Loaded } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { api } from '../../../state/api.ts';
import type { Behind } from './points.ts';

const RESULTS: Record<StudyKind, string> = {
  context: 'Loss',
  elicitation: 'Loss',
  recall: 'Grade',
  judge: 'Mean, model-labelled',
};

interface Props {
  name: string;
  kind: StudyKind;
  behind: Behind;
  onClose: () => void;
}

/** The events behind a row or a point. */
export function AnswersDialog({ name, kind, behind, onClose }: Props): ReactElement {
  const { label, provenance, category, arms } = behind;
  const query = useQuery(api.studies.answers.queryOptions({ input: { name, label, provenance, category, arms } }));
  const [calls, setCalls] = useState<string[]>();
  const columns: Column<StudyAnswer>[] = [
    { header: 'Event', cell: ({ event, title }) => <EventLink event={event} title={title} /> },
    ...(arms ? [{ header: 'Arm', width: 160, cell: ({ arm }: StudyAnswer) => arm }] : []),
    {
      header: RESULTS[kind],
      right: true,
      width: arms ? 80 : 170,
      cell: ({ result }) => (typeof result === 'string' ? result : formatFixed(result, arms ? 3 : 1)),
    },
    {
      header: 'Calls',
      right: true,
      width: 96,
      cell: ({ attempts }) =>
        attempts.length > 0 && (
          <button type="button" className="link" onClick={() => setCalls(attempts)}>
            Raw reply
          </button>
        ),
    },
  ];
  return (
    <Dialog wide title={category === null ? label : `${label} in ${category}`} onClose={onClose}>
      <Loaded query={query} what="answers">
        {(rows) => <Table boxed label="Answers" columns={columns} rows={rows} minWidth={640} maxHeight="60vh" />}
      </Loaded>
      {calls && <AttemptDialog attempts={calls} onClose={() => setCalls(undefined)} />}
    </Dialog>
  );
}
