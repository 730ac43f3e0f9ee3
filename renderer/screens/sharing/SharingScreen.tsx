import { useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import type { ReactElement } from 'react';
import type { BundleVerification } from '../../../shared/contract/bundles.ts';
import { Button } from '../../components/Button.tsx';
import { Card, Page } from '../../components/Layout.tsx';
import { Loaded } from '../../components/States.tsx';
import { Tabs } from '../../components/Tabs.tsx';
import { verifyBundle } from '../../state/actions.ts';
import { api } from '../../state/api.ts';
import { useNavigation } from '../../state/navigation.ts';
import { queueImports } from '../../state/overlays.ts';
import { Checkpoints } from './Checkpoints.tsx';
import { Conflicts } from './Conflicts.tsx';
import { Export } from './Export.tsx';
import { Verification } from './Verification.tsx';

const OWN_TABS = [
  { id: 'checkpoints', title: 'Checkpoints', content: <Checkpoints /> },
  { id: 'export', title: 'Export', content: <Export /> },
];

function SharingTabs({
  tab,
  shown,
}: {
  tab?: string;
  shown: { path: string; verification: BundleVerification } | null;
}): ReactElement {
  const replace = useNavigation((navigation) => navigation.replace);
  const conflicts = useQuery(api.bundles.conflicts.queryOptions({ input: {} })).data ?? [];
  const waiting = conflicts.filter(({ state }) => state !== 'decided').length;
  const bundleTab = shown && {
    id: 'bundle',
    title: 'This bundle',
    content: (
      <Card title={shown.verification.file}>
        <Verification verification={shown.verification}>
          <div className="row">
            <Button onPress={() => queueImports([shown.path])}>Match one that you hold…</Button>
          </div>
        </Verification>
      </Card>
    ),
  };
  const tabs = [
    ...(bundleTab ? [bundleTab] : OWN_TABS),
    { id: 'conflicts', title: waiting > 0 ? `Conflicts (${waiting})` : 'Conflicts', content: <Conflicts /> },
  ];
  return (
    <Tabs
      label="Sharing"
      tabs={tabs}
      selected={tabs.find(({ id }) => id === tab)?.id ?? bundleTab?.id ?? 'checkpoints'}
      onChange={(id) => replace({ screen: 'sharing', tab: id })}
    />
  );
}

export function SharingScreen({ tab }: { tab?: string }): ReactElement {
  const opened = useQuery(api.bundles.opened.queryOptions());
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
      <Loaded query={opened} what="the workspace">
        {(bundle) => <SharingTabs tab={tab} shown={bundle} />}
      </Loaded>
    </Page>
  );
}
