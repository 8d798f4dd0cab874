import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { queryClient } from './queries.ts';
import { ignoreRepeatedClicks } from './repeated-clicks.ts';
import { connect } from './store.ts';
import './styles/base.css';
import './styles/components.css';

connect();
ignoreRepeatedClicks();
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
