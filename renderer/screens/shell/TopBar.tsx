import { ArrowLeft, ArrowRight, Eye, EyeOff, FlaskConical, Keyboard, Lock, Search } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { Tooltip, TooltipTrigger } from 'react-aria-components';
import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { isWhole } from '../../../shared/presentation/bundle-words.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button, IconButton } from '../../components/Button.tsx';
import { Spinner } from '../../components/States.tsx';
import { openBundles, whyReadOnly } from '../../state/actions.ts';
import { run } from '../../state/commands.ts';
import { desktop } from '../../state/host.ts';
import { useWorks } from '../../state/long-work.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { toastError } from '../../state/toasts.ts';
import { openWorkspace, useShownWorkspace } from '../../state/watch.ts';
import { useOpenedBundle } from '../sharing/parts.tsx';
import { Keys, keyCapsOf } from './input.tsx';

function leave(): void {
  openWorkspace({ place: 'own' }).catch(toastError);
}

function ReadOnlyBanner(): ReactElement | null {
  const opened = useOpenedBundle();
  if (!opened) return null;
  const { file, signed, contents } = opened.verification;
  return (
    <>
      <Badge
        tone="accent"
        explain={`${file}, signed by ${signed.signer.slice(0, 8)}. See Sharing for what was verified.`}
      >
        <Lock aria-hidden />
        Read-only bundle{!isWhole(contents) && ', selected by the sender'}
        {contents.withLeaks && ', with leaks'}
      </Badge>
      <button type="button" className="link small nowrap" onClick={() => openBundles([opened.path])}>
        Merge it
      </button>
      <button type="button" className="link small nowrap" onClick={leave}>
        Close it
      </button>
    </>
  );
}

/** Long work goes on behind other screens, and each leads back to its own. */
function RunningWork(): ReactNode {
  const workspace = useShownWorkspace();
  const running = Object.entries(useWorks()).flatMap(([key, { isRunning, origin }]) =>
    isRunning && origin?.workspace === workspace ? { key, ...origin } : [],
  );
  const isBusy = running.length > 0;
  // Closing a browser's tab would cancel it, so the browser asks first.
  useEffect(() => {
    const controller = new AbortController();
    if (isBusy && !desktop) window.addEventListener('beforeunload', (event) => event.preventDefault(), controller);
    return () => controller.abort();
  }, [isBusy]);
  return running.map(({ key, title, route }) => (
    <button key={key} type="button" className="link small nowrap row" onClick={() => go(route)}>
      <Spinner />
      {title}…
    </button>
  ));
}

export function TopBar({ workspace }: { workspace: WorkspaceInfo }): ReactElement {
  const { position, first, last } = useNavigation();
  const { blindMode } = workspace;
  return (
    <header className="top-bar row">
      <IconButton icon={ArrowLeft} label="Back" isDisabled={position <= first} onPress={() => run('back')} />
      <IconButton icon={ArrowRight} label="Forward" isDisabled={position >= last} onPress={() => run('forward')} />
      <div className="grow row wrap">
        {workspace.isBundle && <ReadOnlyBanner />}
        {workspace.isReadOnly && !workspace.isBundle && (
          <Badge tone="accent" explain={whyReadOnly(workspace)}>
            <Lock aria-hidden />
            Read-only folder
          </Badge>
        )}
        {workspace.simulated && (
          <Badge tone="warn">
            <FlaskConical aria-hidden />
            <span>
              Simulated data<span className="when-wide">: no real event, market or model</span>
            </span>
          </Badge>
        )}
        {workspace.isDemo && (
          <button type="button" className="link small" onClick={leave}>
            Leave the demo
          </button>
        )}
        <RunningWork />
      </div>
      <TooltipTrigger delay={400}>
        <Button
          writes="forecaster"
          look={blindMode ? 'active' : 'quiet'}
          icon={blindMode ? EyeOff : Eye}
          aria-pressed={blindMode}
          onPress={() => run('blindMode')}
        >
          Blind mode
        </Button>
        <Tooltip className="tooltip" offset={4} placement="bottom">
          Hides the prices and forecasts of open events that you have not seen yet, so that your own forecast can be
          marked blind.
        </Tooltip>
      </TooltipTrigger>
      <Button look="quiet" icon={Search} onPress={() => run('palette')}>
        Go to <Keys caps={keyCapsOf('palette')} />
      </Button>
      <IconButton icon={Keyboard} label="Keyboard shortcuts" onPress={() => run('shortcuts')} />
    </header>
  );
}
