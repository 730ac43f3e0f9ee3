import { isValidElement, type ReactElement } from 'react';
import { hasBundleName } from '../../../shared/model/files.ts';
import { useOverlays } from '../../state/overlays.ts';
import { onDemand } from './on-demand.tsx';

const Palette = onDemand<object>(async () => (await import('./Palette.tsx')).Palette);
const ShortcutSheet = onDemand<object>(async () => (await import('./ShortcutSheet.tsx')).ShortcutSheet);
const DownloadDialog = onDemand<object>(
  async () => (await import('../events/import/DownloadDialog.tsx')).DownloadDialog,
);
const LinkDialog = onDemand<object>(async () => (await import('../events/markets/LinkBox.tsx')).LinkDialog);
const PublishDialog = onDemand<object>(async () => (await import('../challenges/PublishDialog.tsx')).PublishDialog);
const ImportDialog = onDemand(async () => (await import('../events/import/ImportDialog.tsx')).ImportDialog);
const BundleDialog = onDemand(async () => (await import('../sharing/BundleDialog.tsx')).BundleDialog);

export function Dialogs(): ReactElement {
  const { dialog, importQueue, bundles } = useOverlays();
  const [path] = importQueue;
  const FileDialog =
    path !== undefined && (bundles.includes(path) || hasBundleName(path)) ? BundleDialog : ImportDialog;
  return (
    <>
      {path !== undefined && <FileDialog key={path} path={path} />}
      {isValidElement(dialog) && dialog}
      {dialog === 'palette' && <Palette />}
      {dialog === 'shortcuts' && <ShortcutSheet />}
      {dialog === 'link' && <LinkDialog />}
      {dialog === 'challenge' && <PublishDialog />}
      {dialog === 'download' && <DownloadDialog />}
    </>
  );
}
