import { chooseFiles, desktop } from './host.ts';
import { queueImports, useOverlays } from './overlays.ts';
import { toast, toastError } from './toasts.ts';
import { openWorkspace } from './watch.ts';

export function importFiles(): void {
  chooseFiles().then(queueImports, toastError);
}

export function verifyBundle(): void {
  chooseFiles().then((bundles) => {
    useOverlays.setState({ bundles });
    queueImports(bundles);
  }, toastError);
}

export function openDemo(): void {
  toast('Opening the demo. The first time takes a few seconds.');
  openWorkspace({ place: 'demo' }).catch(toastError);
}

export function chooseWorkspace(): void {
  desktop
    ?.chooseFolder()
    .then((directory) => (directory === null ? undefined : openWorkspace({ directory })))
    .catch(toastError);
}
