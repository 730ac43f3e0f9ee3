import { useQuery } from '@tanstack/react-query';
import { FlaskConical, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Study } from '../../../../shared/contract/studies.ts';
import { formatCount, formatUsd } from '../../../../shared/model/format.ts';
import { STUDY_WORDS } from '../../../../shared/presentation/studies/wording.ts';
import { DialogButton } from '../../../components/Dialog.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { TitleButton } from '../../../components/Links.tsx';
import { Empty, Loaded } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { api } from '../../../state/api.ts';
import { replace } from '../../../state/navigation.ts';
import { RunBadge, RunProgress } from '../runs/RunProgress.tsx';
import { StudyDetail } from './StudyDetail.tsx';
import { StudyDialog } from './StudyDialog.tsx';

function choose({ name }: Study): void {
  replace({ screen: 'experiments', tab: 'studies', id: name });
}

const COLUMNS: Column<Study>[] = [
  { header: 'Study', cell: ({ name }) => <TitleButton title={name} /> },
  { header: 'Kind', width: 100, cell: ({ definition }) => STUDY_WORDS[definition.kind].title },
  { header: 'Events', width: 72, right: true, cell: ({ sample }) => formatCount(sample.length) },
  {
    header: 'State',
    width: 104,
    cell: ({ run }) => (run ? <RunBadge run={run} /> : <span className="muted">No run</span>),
  },
  { header: 'Last run', width: 230, cell: ({ run }) => run && <RunProgress run={run} /> },
  { header: 'Spent', width: 92, right: true, cell: ({ spentUsd }) => formatUsd(spentUsd) },
];

export function Studies({ chosen }: { chosen: string | undefined }): ReactElement {
  const query = useQuery(api.studies.list.queryOptions());
  return (
    <Panel
      about="Controlled experiments on a seeded sample of events. Their forecasts stay off the leaderboard."
      actions={
        <DialogButton command="newStudy" writes look="primary" icon={Plus} dialog={<StudyDialog />}>
          New study
        </DialogButton>
      }
    >
      <Loaded query={query} what="studies">
        {(studies) => {
          const study = studies.find(({ name }) => name === chosen) ?? studies[0];
          return study ? (
            <>
              <div className="card">
                <Table
                  label="Studies"
                  columns={COLUMNS}
                  rows={studies}
                  keyOf={({ name }) => name}
                  minWidth={780}
                  maxHeight={200}
                  onOpen={choose}
                  isCurrent={(one) => one === study}
                />
              </div>
              <StudyDetail key={study.name} study={study} />
            </>
          ) : (
            <div className="card">
              <Empty icon={FlaskConical} title="No studies yet">
                Choose New study to measure what context adds, whether the way of asking matters, what a model
                remembers, or how sound its reasoning is. You see the cost before any call is made.
              </Empty>
            </div>
          );
        }}
      </Loaded>
    </Panel>
  );
}
