#include "analysis/Dialect.h"
