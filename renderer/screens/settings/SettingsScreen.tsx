import type { ReactElement } from 'react';
import { Page } from '../../components/Layout.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { ChallengeSettings } from '../challenges/ChallengeSettings.tsx';
import { SourceSettings } from '../research/SourceSettings.tsx';
import { AlertSettings } from './AlertSettings.tsx';
import { ConnectionSettings } from './ConnectionSettings.tsx';
import { ForecasterSettings } from './ForecasterSettings.tsx';
import { LocalModels } from './LocalModels.tsx';
import { PromptSettings } from './PromptSettings.tsx';
import { TeamSettings } from './TeamSettings.tsx';
import { WorkspaceSettings } from './WorkspaceSettings.tsx';

export function SettingsScreen(props: ScreenProps): ReactElement {
  return (
    <Page title="Settings">
      <ScreenTabs<'settings'>
        {...props}
        panels={{
          forecasters: (
            <>
              <ForecasterSettings />
              <LocalModels />
            </>
          ),
          prompts: <PromptSettings />,
          sources: <SourceSettings />,
          challenges: <ChallengeSettings />,
          alerts: <AlertSettings />,
          connections: <ConnectionSettings />,
          team: <TeamSettings />,
          workspace: <WorkspaceSettings />,
        }}
      />
    </Page>
  );
}
