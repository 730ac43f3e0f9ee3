import './settings.css';
import type { ReactElement } from 'react';
import { Page } from '../../components/Layout.tsx';
import { Tabs } from '../../components/Tabs.tsx';
import { useNavigation } from '../../state/navigation.ts';
import { SourceSettings } from '../research/SourceSettings.tsx';
import { ForecasterSettings } from './ForecasterSettings.tsx';
import { PromptSettings } from './PromptSettings.tsx';
import { WorkspaceSettings } from './WorkspaceSettings.tsx';

export function SettingsScreen({ tab = 'forecasters' }: { tab: string | undefined }): ReactElement {
  return (
    <Page title="Settings">
      <Tabs
        label="Settings"
        selected={tab}
        onChange={(id) => useNavigation.getState().replace({ screen: 'settings', tab: id })}
        tabs={[
          { id: 'forecasters', title: 'Forecasters', content: <ForecasterSettings /> },
          { id: 'prompts', title: 'Prompts', content: <PromptSettings /> },
          { id: 'sources', title: 'Sources', content: <SourceSettings /> },
          { id: 'workspace', title: 'Workspace', content: <WorkspaceSettings /> },
        ]}
      />
    </Page>
  );
}
