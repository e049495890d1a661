#pragma once

namespace heddle {

/// What a launcher does besides testing guards and choosing a shape.
struct LaunchExtras { };

} // namespace heddle
