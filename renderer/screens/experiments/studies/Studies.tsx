import { useQuery } from '@tanstack/react-query';
import { FlaskConical, FolderOpen, Plus } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { Experiment } from '../../../../shared/contract/experiments.ts';
import { formatCount, formatUsd } from '../../../../shared/model/format.ts';
import { STUDY_WORDS } from '../../../../shared/presentation/studies/wording.ts';
import { ActionButton } from '../../../components/Button.tsx';
import { DialogButton } from '../../../components/Dialog.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { TitleButton } from '../../../components/Links.tsx';
import { Empty, Loaded } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { mayWrite, openFiles } from '../../../state/actions.ts';
import { api, client } from '../../../state/api.ts';
import { chooseFiles, desktop } from '../../../state/host.ts';
import { replace } from '../../../state/navigation.ts';
import { useDropTaker } from '../../../state/overlays.ts';
import { toastError } from '../../../state/toasts.ts';
import { RunBadge, RunProgress } from '../runs/RunProgress.tsx';
import { editExperiment, ExperimentDialog } from './ExperimentDialog.tsx';
import { StudyDetail } from './StudyDetail.tsx';

function choose({ name }: Experiment): void {
  replace({ screen: 'experiments', tab: 'studies', id: name });
}

async function openFile([path]: string[]): Promise<void> {
  if (path === undefined) return;
  const file = await client.experiments.open({ path });
  // A browser hands over a copy, with none of the files beside it.
  editExperiment(desktop ? file : { ...file, path: null });
}

const COLUMNS: Column<Experiment>[] = [
  { header: 'Experiment', cell: ({ name }) => <TitleButton title={name} /> },
  {
    header: 'Kind',
    className: 'minor',
    width: 100,
    cell: ({ study }) => (study ? STUDY_WORDS[study].title : 'Your own'),
  },
  { header: 'Events', className: 'minor', width: 72, right: true, cell: ({ events }) => formatCount(events) },
  {
    header: 'State',
    width: 104,
    cell: ({ run }) => (run ? <RunBadge run={run} /> : <span className="muted">No run</span>),
  },
  { header: 'Last run', width: 200, cell: ({ run }) => run && <RunProgress run={run} /> },
  { header: 'Spent', width: 92, right: true, cell: ({ spentUsd }) => formatUsd(spentUsd) },
];

export function Studies({ chosen }: { chosen: string | undefined }): ReactElement {
  const query = useQuery(api.experiments.list.queryOptions());
  useEffect(() => {
    const take = (paths: string[]): void => {
      if (paths.some((path) => !/\.ya?ml$/i.test(path))) openFiles(paths);
      else if (mayWrite()) openFile(paths).catch(toastError);
    };
    useDropTaker.setState(
      { title: 'Drop an experiment', about: 'Its YAML file opens here, and nothing is run.', take },
      true,
    );
    return () => useDropTaker.setState(null, true);
  }, []);
  return (
    <Panel
      about="Each is one file: forecasters, prompts and contexts, on a seeded sample of events."
      actions={
        <>
          <ActionButton icon={FolderOpen} act={() => chooseFiles('Open an experiment').then(openFile)}>
            Open file
          </ActionButton>
          <DialogButton
            command="newStudy"
            writes
            look="primary"
            icon={Plus}
            isDisabled={!query.data}
            dialog={<ExperimentDialog taken={query.data?.map(({ name }) => name)} />}
          >
            New experiment
          </DialogButton>
        </>
      }
    >
      <Loaded query={query} what="experiments">
        {(studies) => {
          const study = studies.find(({ name }) => name === chosen) ?? studies[0];
          return study ? (
            <>
              <div className="card">
                <Table
                  label="Experiments"
                  columns={COLUMNS}
                  rows={studies}
                  keyOf={({ name }) => name}
                  minWidth={590}
                  maxHeight={200}
                  onOpen={choose}
                  isCurrent={(one) => one === study}
                />
              </div>
              <StudyDetail key={study.name} experiment={study} />
            </>
          ) : (
            <div className="card">
              <Empty icon={FlaskConical} title="No experiments yet">
                Choose New experiment to compare forecasters, prompts or contexts, or to start from one of the paper’s
                studies. You see the cost before any call is made.
              </Empty>
            </div>
          );
        }}
      </Loaded>
    </Panel>
  );
}
