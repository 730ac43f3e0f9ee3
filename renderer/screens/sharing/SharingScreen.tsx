import { useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { BundleVerification, ShownBundle } from '../../../shared/contract/bundles.ts';
import { Button } from '../../components/Button.tsx';
import { Card, Page } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { ProgressBar, Query } from '../../components/States.tsx';
import { verifyBundle } from '../../state/actions.ts';
import { api, client } from '../../state/api.ts';
import { useLongWork } from '../../state/long-work.ts';
import { Checkpoints } from './Checkpoints.tsx';
import { Conflicts } from './Conflicts.tsx';
import { Export } from './Export.tsx';
import { ReportCard } from './ReportCard.tsx';
import { OwnCheckpoint, Verification } from './Verification.tsx';

function ThisBundle({ path, verification }: ShownBundle): ReactElement {
  const [matched, setMatched] = useState<BundleVerification>();
  const match = useLongWork(client.bundles.verify, setMatched);
  // It is the file that is checked again, and that may have been replaced since it was opened.
  const isReplaced = matched !== undefined && matched.signed.signature !== verification.signed.signature;
  return (
    <>
      <Card title={verification.file}>
        <Verification verification={matched && !isReplaced ? matched : verification}>
          <OwnCheckpoint isBusy={match.isRunning} onMatch={(checkpoints) => match.start({ path, checkpoints })} />
          {match.isRunning && <ProgressBar progress={match.progress} cancel={match.cancel} />}
          {isReplaced && <Notice tone="bad">The file is no longer the bundle that is open. Verify it anew.</Notice>}
          {match.error && <Notice tone="bad">{match.error.message}</Notice>}
        </Verification>
      </Card>
      {verification.scores && (
        <ReportCard title="Report" settings={verification.scores.settings}>
          A page drawn here from the verified entries, which owes nothing to the sender's report.html.
        </ReportCard>
      )}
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
