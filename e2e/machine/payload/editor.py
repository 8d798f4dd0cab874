"""An empty GTK window. GTK answers a window manager's pings for as long as its loop runs."""

import ctypes

gtk = ctypes.CDLL("libgtk-3.so.0")
gtk.gtk_window_new.restype = ctypes.c_void_p
gtk.gtk_init(None, None)
gtk.gtk_widget_show(ctypes.c_void_p(gtk.gtk_window_new(0)))
gtk.gtk_main()
