import './state/no-eval.ts';
import '@fontsource-variable/inter/wght.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/overlays.css';
import './styles/tables.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { required } from '../shared/errors.ts';
import { App } from './screens/shell/App.tsx';
import { queryClient } from './state/api.ts';
import { watchWorkspace } from './state/watch.ts';

void watchWorkspace();

createRoot(required(document.getElementById('root'), 'root')).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
