import { notifyManager, QueryClient } from '@tanstack/react-query';

// The default is a timer, and a double click could fall between a button's work beginning and its being disabled.
notifyManager.setScheduler(queueMicrotask);

/** Requests go to the main process and not over a network, so being offline stops none and a retry mends none. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 0 },
    mutations: { networkMode: 'always' },
  },
});
