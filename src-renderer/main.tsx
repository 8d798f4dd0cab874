import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
// Before the views, whose own rules must win a tie.
import './styles/base.css';
import './styles/components.css';
import { App } from './app.tsx';
import { queryClient } from './queries.ts';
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
