// Answers each line of standard input: a test vector's call and its arguments.
#include <cstdio>
#include <iostream>
#include <sstream>
#include <vector>

#include "ball_model.hpp"

int main() {
  pitchfit::Tracker tracker;
  for (std::string line, call; std::getline(std::cin, line);) {
    std::istringstream words(line);
    words >> call;
    std::vector<double> n;
    for (double number; words >> number;) n.push_back(number);
    n.resize(9);
    const pitchfit::Ball ball({n[0], n[1], n[2]}, {n[3], n[4], n[5]});
    if (call == "at") {
      const pitchfit::Vector at = ball.at(n[6]);
      std::printf("%f %f %f\n", at.x, at.y, at.z);
    } else if (call == "radius") {
      std::printf("%f\n", ball.radius(n[6]));
    } else if (call == "intercept") {
      const pitchfit::Meeting met = ball.intercept(n[6], n[7], n[8]);
      std::printf("%f %f %f %f\n", met.point.x, met.point.y, met.point.z, met.seconds);
    } else if (call == "aim") {
      const pitchfit::Aim aim = pitchfit::aim(n[0], n[1], n[2], n[3], pitchfit::kKick_PLAIN);
      std::printf("%f %f %f\n", aim.direction, aim.power, aim.reach);
    } else {
      const pitchfit::Ball seen = tracker.update(n[0], {n[1], n[2], n[3]}, n[4]);
      const pitchfit::Vector p = seen.position(), v = seen.velocity();
      std::printf("%f %f %f %f %f %f\n", p.x, p.y, p.z, v.x, v.y, v.z);
    }
  }
}
