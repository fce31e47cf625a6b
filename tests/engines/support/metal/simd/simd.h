// Generated MSL includes this, and uses nothing from it.
