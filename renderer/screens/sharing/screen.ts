import { Share2 } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

const tabs = { checkpoints: 'Checkpoints', export: 'Export', conflicts: 'Conflicts' };

export const sharing: Screen<'sharing', keyof typeof tabs> = {
  id: 'sharing',
  title: 'Sharing',
  place: { icon: Share2, letter: 'B' },
  tabs,
  load: async () => (await import('./SharingScreen.tsx')).SharingScreen,
};
