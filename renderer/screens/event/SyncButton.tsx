import { RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { follow } from '../../../shared/contract/progress.ts';
import { ActionButton } from '../../components/Button.tsx';
import { client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';

export function SyncButton({ event }: { event: string }): ReactElement {
  async function sync(): Promise<void> {
    const results = await follow(client.markets.sync({ events: [event] }));
    for (const warning of results.flatMap(({ warnings }) => warnings)) toast(warning);
  }
  return (
    <ActionButton icon={RefreshCw} busy="Syncing…" act={sync}>
      Sync
    </ActionButton>
  );
}
