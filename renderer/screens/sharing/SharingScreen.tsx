import { useQuery } from '@tanstack/react-query';
import { Package, ShieldCheck } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import {
  type ExportOptions,
  type ExportPreview,
  type ShownBundle,
  withholding,
} from '../../../shared/contract/bundles.ts';
import { BUNDLE_EXTENSION } from '../../../shared/model/files.ts';
import { countOf, formatBytes } from '../../../shared/model/format.ts';
import { WITHHOLDING_WORDS } from '../../../shared/presentation/bundle-words.ts';
import { settingsInWords } from '../../../shared/presentation/settings-words.ts';
import { Button } from '../../components/Button.tsx';
import { Checkbox, toggled } from '../../components/Fields.tsx';
import { Card, Page } from '../../components/Layout.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { Empty, Notice, ProgressBar, Query, Spinner, WorkStatus } from '../../components/States.tsx';
import { importFiles, verifyBundle } from '../../state/actions.ts';
import { api, client, useWorkspace } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { useLongWork, useOwnedWork } from '../../state/long-work.ts';
import { useDebounced } from '../../state/use-debounced.ts';
import { FilterMenus } from '../scores/ScoreFilters.tsx';
import { Checkpoints } from './Checkpoints.tsx';
import { Conflicts } from './Conflicts.tsx';
import { Contents } from './Contents.tsx';
import { Part, suggestedName, useIsEmpty } from './parts.tsx';
import { ReportCard, SaveButton } from './ReportCard.tsx';
import { TablesCard } from './TablesCard.tsx';
import { OwnCheckpoint, Verification } from './Verification.tsx';

type Choices = Omit<ExportOptions, 'scoring'>;

function ExportForm(): ReactElement {
  const [choices, setChoices] = useState<Choices>({
    filter: {},
    withhold: ['notes', 'addresses'],
    includeOpenChallenges: false,
  });
  const { filter: _, ...scoring } = useFilters(({ scores }) => scores);
  const options = { ...choices, scoring };
  const [previewed, setPreviewed] = useState<{ choices: Choices; preview: ExportPreview }>();
  const settled = useDebounced(choices, 200);
  const entries = useDebounced(useWorkspace()?.entries, 1000);
  const preview = useOwnedWork(client.bundles.preview, (result) => setPreviewed({ choices: settled, preview: result }));
  const run = useLongWork('Exporting', client.bundles.export);
  const startPreview = useEffectEvent(() => preview.start({ ...settled, scoring }));
  useEffect(() => startPreview(), [settled, entries]);
  function change(changes: Partial<Choices>): void {
    if (!run.isRunning) run.cancel();
    setChoices({ ...choices, ...changes });
  }
  const shown = previewed?.preview;
  const isCurrent = previewed?.choices === choices && !preview.error;
  return (
    <>
      <Card
        title="Bundle"
        about="Signed with your key, for anyone to verify and score again"
        footer={`Scored as the Leaderboard is set: ${settingsInWords({ ...scoring, filter: {} })}.`}
        actions={
          <>
            {preview.isRunning && <Spinner />}
            <SaveButton
              label="Export bundle"
              look="primary"
              icon={Package}
              isDisabled={!isCurrent || run.isRunning}
              fileName={suggestedName(BUNDLE_EXTENSION)}
              onPath={(path) => run.start({ ...options, path })}
            />
          </>
        }
      >
        <WorkStatus work={run} />
        {run.result && (
          <Notice tone="good">
            Wrote {run.result.path} ({formatBytes(run.result.bytes)}). A reader without Reckoner renames it to .zip, and
            opens report.html inside it.
          </Notice>
        )}
        <Part title="Forecasts">
          <FilterMenus filter={choices.filter} withHorizons={false} onChange={(filter) => change({ filter })} />
        </Part>
        <Part title="Withhold">
          <div className="row wrap" style={{ columnGap: 18 }}>
            {withholding.options.map((kind) => (
              <Checkbox
                key={kind}
                checked={choices.withhold.includes(kind)}
                onChange={(isIn) => change({ withhold: toggled(choices.withhold, kind, isIn) })}
              >
                {WITHHOLDING_WORDS[kind]}
              </Checkbox>
            ))}
            <span className="muted small">The bundle still verifies.</span>
          </div>
        </Part>
        {shown && shown.openChallenges > 0 && (
          <Checkbox
            checked={choices.includeOpenChallenges}
            onChange={(isIn) => change({ includeOpenChallenges: isIn })}
          >
            Include {countOf(shown.openChallenges, 'open challenge')}, which unseals the submissions, for you too
          </Checkbox>
        )}
        {preview.error && <Notice tone="bad">{preview.error.message}</Notice>}
        {!shown && preview.isRunning && <ProgressBar progress={preview.progress} />}
        {shown && !preview.error && <Contents contents={shown.contents} preview={shown} />}
      </Card>
      <ReportCard
        title="Report alone"
        withoutNotes={choices.withhold.includes('notes')}
        settings={{ ...scoring, filter: choices.filter }}
      >
        One page that opens offline in any browser, for the forecasts chosen above. It is not signed. A bundle has its
        own copy inside.
      </ReportCard>
      <TablesCard settings={{ ...scoring, filter: choices.filter }} withhold={choices.withhold} />
    </>
  );
}

function Export(): ReactElement {
  if (!useIsEmpty()) return <ExportForm />;
  return (
    <Empty icon={Package} title="Nothing to export yet" actions={<Button onPress={importFiles}>Import a file</Button>}>
      Record or import some forecasts, and you can share them here as a bundle or a report.
    </Empty>
  );
}

function ThisBundle({ path, verification }: ShownBundle): ReactElement {
  const match = useLongWork('Matching the checkpoint', client.bundles.verify);
  const matched = match.result;
  // It is the file that is checked again, and that may have been replaced since it was opened.
  const isReplaced = matched !== undefined && matched.signed.signature !== verification.signed.signature;
  return (
    <>
      <Card title={verification.file}>
        <Verification verification={matched && !isReplaced ? matched : verification}>
          <OwnCheckpoint isBusy={match.isRunning} onMatch={(checkpoints) => match.start({ path, checkpoints })} />
          <WorkStatus work={match} />
          {isReplaced && <Notice tone="bad">The file is no longer the bundle that is open. Verify it anew.</Notice>}
        </Verification>
      </Card>
      {verification.scores && (
        <ReportCard title="Report" settings={verification.scores.settings}>
          A page drawn here from the verified entries, which owes nothing to the sender's report.html.
        </ReportCard>
      )}
      {verification.scores && <TablesCard settings={verification.scores.settings} />}
    </>
  );
}

const BUNDLE_TABS = { checkpoints: 'This bundle', conflicts: 'Conflicts' };

export function SharingScreen({ route, screen }: ScreenProps): ReactElement {
  const conflicts = useQuery(api.bundles.conflicts.queryOptions({ input: {} })).data ?? [];
  return (
    <Page
      title="Sharing"
      about="Commit to forecasts before the outcome, then send a bundle that anyone can check."
      actions={
        <Button icon={ShieldCheck} onPress={verifyBundle}>
          Verify, open or merge a bundle…
        </Button>
      }
    >
      <Query of={api.bundles.opened.queryOptions()} what="the workspace">
        {(bundle) => (
          <ScreenTabs<'sharing'>
            route={route}
            screen={bundle ? { ...screen, tabs: BUNDLE_TABS } : screen}
            counts={{ conflicts: conflicts.filter(({ state }) => state !== 'decided').length }}
            panels={{
              checkpoints: bundle ? <ThisBundle {...bundle} /> : <Checkpoints />,
              export: <Export />,
              conflicts: <Conflicts />,
            }}
          />
        )}
      </Query>
    </Page>
  );
}
