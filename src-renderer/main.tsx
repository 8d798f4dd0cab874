import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './styles/base.css';
import './styles/components.css';
import { App } from './app.tsx';
import { queryClient } from './query-client.ts';
import { ignoreRepeatedClicks } from './repeated-clicks.ts';
import { connect } from './store.ts';

connect();
ignoreRepeatedClicks();
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
