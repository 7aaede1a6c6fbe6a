"""Optimiser steps, and loss scaling."""
